"""The time and peak memory of verifying each bundled paper, with 2 jobs and no cache.

Usage: python benchmarks/papers.py [PAPER...]

Memory is the largest sum, over the command and its workers, of their resident sets. It is sampled
from /proc, so this needs Linux. Pages that the processes share count once for each.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from startup import IMPORT, LEMMATA, Command, processor_seconds

PAPERS = ("generalization", "learn-to-distort")
VERIFY = [LEMMATA, "verify", "--jobs", "2", "--no-cache", "--json"]


def resident_bytes(process: int | str) -> int:
    """Of a process and all its descendants. One that has just ended counts for nothing."""
    total = 0
    with suppress(OSError):
        total += int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(map(resident_bytes, children.read_text().split()))
    return total


def measure(command: Command, worst: int = 0) -> tuple[float, float, int, bytes]:
    """Wall seconds, processor seconds, peak bytes and the output."""
    wall, processor, peak = time.perf_counter(), processor_seconds(), 0
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdout=output) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.05)
        if not 0 <= process.returncode <= worst:
            sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}")
        output.seek(0)
        return time.perf_counter() - wall, processor_seconds() - processor, peak, output.read()


def main(papers: Sequence[str]) -> None:
    unit = min(measure(IMPORT)[1] for _ in range(3))
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; importing SymPy takes {unit:.2f} s")
    for paper in papers:
        wall, processor, peak, output = measure([*VERIFY, paper])
        verdicts = Counter(result["verdict"] for result in json.loads(output)["results"])
        print(
            f"{paper}: {wall:.1f} s, {processor:.1f} s of processor time ({processor / unit:.0f} imports), "
            f"{peak / 2**20:.0f} MB; {', '.join(f'{n} {verdict}' for verdict, n in verdicts.most_common())}"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or PAPERS)
