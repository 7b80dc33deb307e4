"""The time of one whole `lemmata check`, against that of importing SymPy.

Usage: python benchmarks/startup.py [ROUNDS]
"""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]
LEMMATA = str(Path(sys.executable).with_name("lemmata"))
CHECK = [LEMMATA, "check", "log(1+x) <= x", "--given", "x > -1", "--strict"]
IMPORT = [sys.executable, "-c", "import sympy"]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Command) -> tuple[float, float]:
    wall, processor = time.perf_counter(), processor_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, processor_seconds() - processor


def main(rounds: int) -> None:
    # The two take turns, so that a change of load falls on both. The first round compiles bytecode.
    pairs = [(timed(CHECK), timed(IMPORT)) for _ in range(rounds + 1)][1:]
    for place, clock in enumerate(("wall", "processor")):
        ours, theirs = (statistics.median(pair[side][place] for pair in pairs) for side in (0, 1))
        print(f"{clock} time: check {ours:.2f} s, import sympy {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 15)
