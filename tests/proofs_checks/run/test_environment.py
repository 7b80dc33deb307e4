"""The command as a whole process, in unfriendly surroundings."""

import json
import os
import signal
import subprocess
import sys

import pytest

from proofs_checks.inputs.files import write_whole
from symbolic import ReadError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs terminals and resource limits")


def on_terminal(command, **variables):
    import pty

    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", **variables}
    shown = b""
    with (
        subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment),
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        try:
            while chunk := screen.read(4096):
                shown += chunk
        except OSError:  # how Linux reports that the other end has closed
            pass
    return shown.decode()


def test_a_terminal_has_a_progress_bar_and_colour(lemmata_command, claims):
    shown = on_terminal([*lemmata_command, "verify", claims, "--jobs", "1"])
    assert "checking" in shown
    assert "\x1b[32mproved" in shown


def test_no_color(lemmata_command):
    assert on_terminal([*lemmata_command, "check", "1 < 2"], NO_COLOR="1").startswith("proved: 1 < 2")


def test_a_narrow_terminal_loses_nothing(cli, claims, monkeypatch):
    monkeypatch.setenv("COLUMNS", "28")
    out = cli("verify", claims.name).out
    assert max(map(len, out.splitlines())) <= 28
    assert "x^2 >= x" in out


def test_a_closed_pipe_keeps_the_status(lemmata):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        ended = lemmata("check", "1 < 2", capture_output=False, stdout=pipe, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_an_unwritable_home_and_an_ascii_terminal(lemmata, write, tmp_path):
    # Nothing can be made under a file, even by root.
    home = str(write("a.toml", '[[claim]]\nid = "ε"\nstatement = "ε^2 >= 0"') / "home")
    environment = {"HOME": home, "XDG_CACHE_HOME": "", "LEMMATA_CACHE_DIR": "", "PYTHONIOENCODING": "ascii"}
    ended = lemmata("verify", "a.toml", env=environment)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "1 proved" in ended.stdout


def test_the_working_folder_is_neither_run_nor_written(lemmata, write, claims, tmp_path):
    write("random.py", "open('ran', 'w')")
    assert "1 proved, 1 refuted" in lemmata("verify", claims.name, "--jobs", "1").stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["claims.toml", "random.py"]


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def one(statement):
    return f'[[claim]]\nid = "a"\nstatement = "{statement}"\n'


PAST_A_LIMIT = {
    "length": (lambda: one("x" + " + x" * 5000 + " > 0"), "20,000"),
    "nesting": (lambda: one("(" * 201 + "x" + ")" * 201 + " > 0"), "200"),
    "size": (lambda: one("x > 0") + "#" * 21_000_000, "20 MB"),
    "claims": (lambda: one("x > 0") * 100_001, "100,000"),
    "arrays": (lambda: "claim = " + "[" * 100_000, "200"),
    "keys": (lambda: "a." * 100_000 + "a = 1", "200"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_the_refusal_names_it(lemmata, tmp_path, limit):
    source, named = PAST_A_LIMIT[limit]
    (tmp_path / "big.toml").write_text(source())
    ended = lemmata("verify", "big.toml", preexec_fn=capped)
    assert ended.returncode == 2
    assert ended.stderr.startswith("error: big.toml")
    assert f"the limit is {named}" in ended.stderr


def test_at_the_limits_claims_are_decided(lemmata, tmp_path):
    long, deep = ("x + " * 4990 + "x = 4991*x").ljust(20_000), "(1 + " * 199 + "x" + ")" * 199 + " > x"
    source = one(long) + one(deep).replace('"a"', '"b"')
    (tmp_path / "big.toml").write_text(source + "#" * (20_000_000 - len(source)))
    assert "\n2 proved\n" in lemmata("verify", "big.toml", "--jobs", "1", preexec_fn=capped).stdout


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "report").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ReadError, match="no space left"):
        write_whole(tmp_path / "report", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_write_keeps_links_and_modes(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_whole(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_suspension_does_not_cut_unbuffered_output(lemmata_command, write):
    path = write("a.toml", one("1 < 2") + f'note = "{"x" * 300_000}"')
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [*lemmata_command, "verify", path, "--json"], stdout=subprocess.PIPE, env=environment
    ) as command:
        start = command.stdout.read(1)  # it is now within a write that the pipe cannot hold
        command.send_signal(signal.SIGSTOP)
        os.waitpid(command.pid, os.WUNTRACED)
        command.send_signal(signal.SIGCONT)
        assert len(json.loads(start + command.stdout.read())["results"][0]["note"]) == 300_000
