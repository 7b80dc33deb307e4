import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a cap on address space")


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (("time.sleep", 1000), "time ran out after 2 s"),
        (("exec", "sum(range(10**14))"), "time ran out after 2 s"),
        (("os.abort",), "crashed"),
        pytest.param(("bytearray", 5 << 30), "memory ran out", marks=linux),
    ],
)
def test_the_rest_go_on(cli, troubled, trouble, reason):
    ending = cli("verify", troubled(*trouble), "--timeout", "2", "--json")
    assert (ending.status, ending.verdicts) == (0, {"first": "unknown", "second": "proved"})
    assert reason in ending.results["first"]["reason"]
    assert ending.results["first"]["statement"] == "x <= x + 1"


def test_strict_counts_the_undecided(cli, troubled):
    assert cli("verify", troubled("os.abort"), "--strict").status == 1


def test_an_exception_of_ours_is_status_3_and_the_rest_go_on(cli, troubled):
    ending = cli("verify", troubled("int", "x"), "--json")
    assert (ending.status, ending.verdicts) == (3, {"first": "unknown", "second": "proved"})
    assert ending.results["first"]["internal_error"] is True
    assert "internal_error" not in ending.results["second"]
    assert "ValueError" in ending.err


def test_what_a_library_prints_is_not_taken_for_an_answer(cli, troubled):
    assert cli("verify", troubled("os.write", 1, b"noise"), "--json").verdicts["second"] == "proved"


def test_two_jobs_keep_the_order(cli, write):
    path = write("many.toml", "".join(f'[[claim]]\nid = "{k}"\nstatement = "{k} < 6"\n' for k in range(12)))
    verdicts = cli("verify", path, "--jobs", "2", "--json").verdicts
    assert list(verdicts.items()) == [(str(k), "proved" if k < 6 else "refuted") for k in range(12)]


def living_children(parent):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        state = state_and_parent(stat.parent.name)
        found += [stat.parent.name] if state and state[1] == str(parent) else []
    return found


def state_and_parent(pid):
    try:
        state = Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return state if state and state[0] != "Z" else None


def eventually(condition):
    deadline = time.perf_counter() + 60
    while not condition():
        assert time.perf_counter() < deadline
        time.sleep(0.05)


@linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(lemmata_command, troubled, tmp_path, ending):
    # A loop in C holds the interpreter lock, as a solver that has hung does.
    path = troubled("exec", f"open({str(tmp_path / 'hanging')!r}, 'w').close(); sum(range(10**14))")
    with subprocess.Popen(
        [*lemmata_command, "verify", path, "--timeout", "1000"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            eventually((tmp_path / "hanging").exists)
            workers = living_children(command.pid)
            os.kill(command.pid, ending)
            assert b"Traceback" not in command.communicate(timeout=60)[1]
        finally:
            command.kill()
    assert workers
    assert command.returncode == (130 if ending == signal.SIGINT else -ending)
    eventually(lambda: not any(map(state_and_parent, workers)))


@linux
def test_suspended_time_does_not_count(lemmata_command, write, tmp_path):
    source = """
    from symbolic import Claim

    class Suspension:
        def __reduce__(self):
            return eval, ("__import__('signal').raise_signal(__import__('signal').SIGSTOP) or 0",)

    slip = Claim("slip", show="x^2 > 0", counterexample={"x": Suspension()})
    """
    arguments = [*lemmata_command, "verify", write("slip.py", source), "--timeout", "1", "--jobs", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as command:
        try:
            eventually(lambda: [state_and_parent(pid)[0] for pid in living_children(command.pid)] == ["T"])
            time.sleep(3)  # longer than the limit
            os.kill(int(living_children(command.pid)[0]), signal.SIGCONT)
            assert "1 refuted" in command.communicate(timeout=60)[0]
        finally:
            command.kill()


def test_loading_a_library_costs_a_job_nothing(cli, troubled, write, tmp_path):
    write("slow.py", "import time\nend = time.process_time() + 2\nwhile time.process_time() < end: pass")
    path = troubled("eval", f'exec("import sys; sys.path.append({str(tmp_path)!r}); import slow") or 0')
    assert cli("verify", path, "--timeout", "1", "--json").verdicts["first"] == "proved"
