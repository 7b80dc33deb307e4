"""How `lemmata verify` scales with jobs and with claims. It needs Linux and two idle cores.

Usage: python benchmarks/scaling.py [CLAIMS]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from startup import LEMMATA, processor_seconds

# Every claim has its own constant, so that nothing remembered from one settles another.
SHAPES = [
    ("x^2 + {k}^2 >= 2*{k}*x", ""),
    ("log(1 + {k}*x) <= {k}*x", "x > 0"),
    ("{k}*exp(x) >= {k} + {k}*x", ""),
    ("x + {k}^2/x >= 2*{k}", "x > 0"),
]


def write_claims(path: Path, count: int) -> Path:
    with path.open("w") as file:
        for k in range(1, count + 1):
            statement, given = SHAPES[k % len(SHAPES)]
            file.write(f'[[claim]]\nid = "c{k}"\nstatement = "{statement.format(k=k)}"\ngiven = "{given}"\n')
    return path


def worker_megabytes(parent: int) -> float:
    """The largest resident size among the children of a process."""
    sizes = [0]
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            for child in listing.read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                sizes += [int(line.split()[1]) for line in status.splitlines() if line.startswith("VmRSS")]
    return max(sizes) / 1024


def verify(path: Path, jobs: int) -> tuple[float, float, float]:
    """Wall and processor seconds of the command, and its workers' peak memory. All must be proved."""
    command = [LEMMATA, "verify", str(path), "--jobs", str(jobs), "--no-cache", "--strict", "--timeout", "5"]
    start, before, peak = time.perf_counter(), processor_seconds(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, worker_megabytes(process.pid))
            time.sleep(0.1)
    wall, processor = time.perf_counter() - start, processor_seconds() - before
    if process.returncode:
        sys.exit(f"lemmata verify ended with status {process.returncode}")
    print(f"{path.stem} claims, {jobs} job(s): {wall:.1f} s, {processor:.1f} s of processor, {peak:.0f} MB")
    return wall, processor, peak


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_claims(Path(folder, f"{n}.toml"), n) for n in (count, 10 * count))
        alone, paired = verify(few, 1), verify(few, 2)
        print(f"two jobs give {alone[0] / paired[0]:.2f} times the throughput of one")
        tenfold = verify(many, 2)
    for what, large, small in zip(("wall time", "processor time", "memory"), tenfold, paired, strict=True):
        print(f"ten times the claims take {large / small:.2f} times the {what}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
