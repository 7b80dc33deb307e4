import pytest

from proofs_checks.experiments.federated import read_csv
from symbolic import ReadError

CLEAN = "größe,income,label\n1.5,1200.25,no\n-0.125,30,yes\n2,45000,no\n3.75,0.5,yes\n"
FEATURES = [[1.5, 1200.25], [-0.125, 30], [2, 45000], [3.75, 0.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_csv(path, **options)

    return read


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padding": "Survey 2 of 3 2024\n" + CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("-0.125", '"-0,125"')
    .replace("3.75", '"3,75"'),
    "grouped digits": GERMAN.replace("1200,25", "1.200,25").replace("45000", "45.000"),
    "money": CLEAN.replace("1200.25", '"$1,200.25"').replace("-0.125", "(0.125)").replace("0.5", "50%"),
    "typeset": CLEAN.replace("-", "−").replace("45000", "45\u202f000").replace("30", "３０"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows": ("sep=;\n" + GERMAN).replace("\n", "\r\n").encode("cp1252"),
    "title": "Study of 2024, by class\n\n" + CLEAN,
    "padded title": "label;;\nExported;2024;\n;;\n" + GERMAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "comment and repeated header": CLEAN.replace("2,45", "# second export\ngröße,income,label\n2,45"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "numbers for names": CLEAN.replace("größe,income,label", "0,1,Target"),
    "spellings of a class": CLEAN.replace("30,yes", "30, YES"),
    "numeric classes": CLEAN.replace("no", "-1").replace("30,yes", "30,1.0").replace("yes", "+1"),
    "signs for classes": CLEAN.replace("no", "+").replace("yes", "-"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(read, form):
    data = read(FORMS[form])
    assert data.features.tolist() == FEATURES
    assert data.labels.tolist() == [-1, 1, -1, 1]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN.replace("label", "sick"), {}, r"row 1: the header has no label column.*'sick'"),
        ("Title\n" + CLEAN, {"label": "lable"}, r"row 2: .*'lable'; did you mean 'label'"),
        ("a,b,sick\n1,2,y\n3,4,n\n5,6,y\n", {}, "row 1: the header has no label column"),
        (CLEAN.replace("größe", "y"), {}, r"columns 1 \('y'\) and 3 \('label'\) could each be the label"),
        ("1,2,0\n3,4,1\n", {}, "row 1: no header"),
        ("Title\n\n" + CLEAN.replace("45000", "many"), {}, r"row 6, column 2 \('income'\): 'many' is not a"),
        (CLEAN.replace("1.5", "tall"), {}, r"row 2, column 1 \('größe'\): 'tall' is not a number"),
        (CLEAN.replace("45000", "1e999"), {}, "row 4, column 2.*not a number"),
        (CLEAN.replace("45000", "10²"), {}, "row 4, column 2.*not a number"),
        (CLEAN.replace("45000", '"4,5"'), {}, r"row 4, column 2.*decimal mark is '\.'"),
        (CLEAN.replace("45000", "NA"), {}, "row 4, column 2.*missing"),
        (CLEAN.replace("45000,no", "45000"), {}, r"row 4, column 3 \('label'\).*missing"),
        (CLEAN.replace("45000", "45,000"), {}, "row 4, column 4: the row has 4 cells"),
        (CLEAN + "1,2,n0\n", {}, r"row 6, column 3 \('label'\): 'n0' is one of 3 classes.*--positive"),
        (CLEAN + "7,46230,Total\n", {"positive": "yes"}, "row 6: this is a row of totals"),
        (CLEAN.replace("30", '"30') + CLEAN, {}, "row 3: .*quote left open"),
        (CLEAN.replace("yes", "no"), {}, "two classes are needed"),
        (CLEAN, {"positive": "yess"}, "did you mean 'yes'"),
        (CLEAN, {"ignore": ["incom"]}, "did you mean 'income'"),
        (CLEAN, {"decimal": ";"}, "--decimal must be"),
        ("a;b;label\n1,234;5;0\n7;6;1\n", {}, "row 2, column 1.*decimals or thousands.*--decimal"),
        ("a,b,label\n", {}, "no rows under the header"),
        ("\n \n", {}, "holds no rows"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(read, content, options, message):
    with pytest.raises(ReadError, match=message):
        read(content, **options)


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.234), (".", 1234)])
def test_the_decimal_mark_can_be_given(read, decimal, value):
    assert read("a;b;label\n1,234;5;0\n7;6;1\n", decimal=decimal).features[0, 0] == value


def test_options_settle_names_gaps_and_classes(read):
    content = "who,kind,a,b,spare\nAda,x,1,2,\nBo,y,?,4,\nCy,z,5,6,\nDi,y,7,8,\n"
    data = read(content, label="Kind", ignore=["who"], positive="y", skip_incomplete=True)
    assert data.features.tolist() == [[1, 2], [5, 6], [7, 8]]
    assert data.labels.tolist() == [-1, -1, 1]
    assert data.notes == ("The empty column 'spare' was left out.", "Incomplete rows left out: 1.")
