import os

import pytest

from proofs_checks.inputs.files import read_text, write_whole

WESTERN = ["", "é", "x ± 1 × 2 ÷ 3 ° µ ½", "\\def\\a{@@@}{}{}$$^^__ é", "ÄÖÜ;ß\n1,5;2\n", "naïve “€5” – so"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_texts_full_of_signs_are_decoded_exactly(tmp_path, encoding):
    for text in WESTERN + ["$ε ≤ 1$", "% 定理\n"] * (encoding in UNICODE):
        (tmp_path / "a").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "a") == text


def test_a_byte_that_windows_leaves_undefined_does_not_stop_a_file(tmp_path):
    (tmp_path / "a").write_bytes(b"% \x81\xe9\r\nx")
    assert read_text(tmp_path / "a") == "% \x81é\nx"


def test_a_new_file_gets_the_usual_mode_and_its_folders(tmp_path):
    (tmp_path / "usual").touch()
    write_whole(tmp_path / "a" / "b" / "new", "é")
    assert os.stat(tmp_path / "a" / "b" / "new").st_mode == os.stat(tmp_path / "usual").st_mode
    assert (tmp_path / "a" / "b" / "new").read_bytes() == "é".encode()
