"""How `lemmata verify` scales with jobs and with claims. It needs Linux and two idle cores.

Usage: python benchmarks/scaling.py [CLAIMS]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

LEMMATA = Path(sys.executable).with_name("lemmata")
# Every claim has its own constant, so that nothing remembered from one settles another.
SHAPES = [
    ("x^2 + {k}^2 >= 2*{k}*x", ""),
    ("log(1 + {k}*x) <= {k}*x", "x > 0"),
    ("exp(x + {k}) >= 1 + x + {k}", ""),
    ("x + {k}^2/x >= 2*{k}", "x > 0"),
]


def write_claims(path, count):
    with path.open("w") as file:
        for k in range(1, count + 1):
            statement, given = SHAPES[k % len(SHAPES)]
            file.write(f'[[claim]]\nid = "c{k}"\nstatement = "{statement.format(k=k)}"\ngiven = "{given}"\n')
    return path


def worker_megabytes(parent):
    """The largest resident size among the children of a process."""
    sizes = [0]
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            for child in listing.read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                sizes += [int(line.split()[1]) for line in status.splitlines() if line.startswith("VmRSS")]
    return max(sizes) / 1024


def verify(path, jobs):
    """Seconds for the whole command, and its workers' peak memory. Every claim must be proved."""
    command = [LEMMATA, "verify", path, "--jobs", str(jobs), "--no-cache", "--strict"]
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, worker_megabytes(process.pid))
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"lemmata verify ended with status {process.returncode}")
    print(f"{path.stem} claims, {jobs} job(s): {seconds:.1f} s, a worker peaks at {peak:.0f} MB")
    return seconds, peak


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_claims(Path(folder, f"{n}.toml"), n) for n in (count, 10 * count))
        alone, _ = verify(few, 1)
        paired, small = verify(few, 2)
        tenfold, large = verify(many, 2)
    print(f"two jobs give {alone / paired:.2f} times the throughput of one")
    print(f"ten times the claims take {tenfold / paired:.1f} times as long")
    print(f"and their workers {large / small:.2f} times the memory")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
