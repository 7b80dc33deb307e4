import pytest

from proofs_checks.run.targets import resolve
from symbolic import ReadError

CLEAN = """# Gödel's notes
[[claim]]
id = "a"
statement = "epsilon*n - 1 <= epsilon*n^2"
given = ["epsilon > 0"]
integers = ["n"]
"""
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "notepad": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-le": CLEAN.encode("utf-16-le"),
    "utf-16-be": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "latin-1": CLEAN.replace("^2", "²").encode("latin-1"),
    "unicode": CLEAN.replace("epsilon", "ε").replace("-", "−").replace("<=", "≤").encode(),
    "no-break": CLEAN.replace(" ", "\u00a0").encode(),
    "one-string": CLEAN.replace('["', '"').replace('"]', '"').encode(),
    "versioned": f"format = 1\n{CLEAN}".encode(),
    "latex": CLEAN.replace('["epsilon > 0"]', r"['\epsilon > 0']").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it(tmp_path, write, form):
    (clean,) = resolve(str(write("clean.toml", CLEAN)))
    (tmp_path / "saved.toml").write_bytes(SAVED[form])
    (saved,) = resolve(str(tmp_path / "saved.toml"))
    assert (saved.id, saved.subject.statement) == ("a", clean.subject.statement)
    assert saved.line == 2 + (form == "versioned")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("given", "givn", ":5: unknown key 'givn'; did you mean 'given'"),
        ("integers", "Integers", ":6: unknown key 'Integers'; did you mean 'integers'"),
        ("n - 1", "n - - <", ":4: in the statement of 'a': column 15"),
        ('"epsilon > 0"', '\n"n > 0",\n"lgo(n) > 0"', ":7: in the given of 'a': column 1: unknown function"),
        ('["n"]', "[1]", ":6: integers must be text"),
        ('["n"]', '["n"]\nexpect = "prooved"', ":7: 'prooved' is not a verdict; did you mean 'proved'"),
        ('id = "a"\n', "", ":2: the claim has no id"),
        ('["n"]', '["n"]\n' + CLEAN, ":9: duplicate id 'a'; the first claim with it is at line 2"),
        ('"a"', "“a”", ":3: column 6: not valid TOML: Invalid value; replace the curly quotes"),
        ('"a"', "a", "text goes in quotes"),
        ("epsilon > 0", r"\epsilon > 0", "put LaTeX in single quotes"),
        ("epsilon > 0", r"\theta > 0", r":5: \theta is not read as written"),
        ("[[claim]]", "[[claims]]", ":2: unknown key 'claims'"),
        ("[[claim]]", "[claim]", "in double brackets"),
        ("[[claim]]", "format = 2\n[[claim]]", "format 1, not 2"),
        (CLEAN, "", "there are no claims"),
        ("Gödel", "\0", "not a text file"),
    ],
)
def test_a_fault_is_named_with_its_place(write, old, new, message):
    path = write("faulty.toml", CLEAN.replace(old, new))
    with pytest.raises(ReadError) as raised:
        resolve(str(path))
    assert str(raised.value).startswith(str(path))
    assert message in str(raised.value)


def test_a_formula_that_mixed_encodings_garble_is_refused(tmp_path):
    claim = '[[claim]]\nid = "a"\nstatement = "ε ≤ 1"'
    (tmp_path / "mixed.toml").write_bytes("# Gödel\n".encode("latin-1") + claim.encode())
    with pytest.raises(ReadError, match=r"mixed\.toml:4: in the statement"):
        resolve(str(tmp_path / "mixed.toml"))


def test_a_family_may_be_an_integer(write):
    (entry,) = resolve(
        str(write("a.toml", '[[claim]]\nid = "a"\nstatement = "a[1]^2 >= a[1]"\nintegers = "a"'))
    )
    assert entry.subject.statement.integers == ("a",)
