"""Instance files as people paste or type them, through both programs."""

import re

import pytest
from programs import NO_GPU, VECTORS, run

PASTED = (VECTORS / "pasted-ecc2k-95.txt").read_text(encoding="utf-8")
CLEAN = (VECTORS / "instances/practice-21.txt").read_text()
# Its field has the normal basis, but no fast engine.
SLOW_ONLY = "m = 11\nf = x^11 + x^2 + 1\na = 1\nb = 1\nh = 2\nn = 3DF\nP_x = 2F8\nP_y = 78F\nQ_x = 1EB\nQ_y = 4DA\n"


def facts(instance):
    return run("ecc2k-server", "check", instance).stdout.replace(str(instance), "NAME")


def written(folder, text, **options):
    (folder / "bad.txt").write_text(text, **{"encoding": "utf-8"} | options)
    return folder / "bad.txt"


@pytest.mark.parametrize(
    ("encoding", "newline", "space"),
    [("utf-8", "\n", " "), ("utf-8-sig", "\r\n", "\t"), ("utf-16", "\r\n", "\u00a0"), ("utf-16-be", "\r", "\u2009")],
)
def test_a_paste_from_a_pdf_reads_as_the_clean_file(tmp_path, encoding, newline, space):
    assert facts(written(tmp_path, PASTED.replace(" ", space), encoding=encoding, newline=newline)) == facts("ecc2k-95")


def test_order_case_and_prefixes_do_not_matter(tmp_path):
    lines = re.sub(r"(?m)^([^mf ]+) = ", r"\1 := 0x", CLEAN).swapcase().splitlines()
    file = written(tmp_path, "\n".join(reversed(lines)))
    assert run("ecc2k", "solve", file, "--engine", "cpu").stdout.splitlines()[-1] == "k = 19D8A0"


REFUSALS = {
    "letter O": (CLEAN.replace("029000", "029O00"), ":8: P_y has the letter O at column 10; did you mean 0?"),
    "missing key": (CLEAN.replace("P_y = 029000\n", ""), ":9: P_y is missing"),
    "a twice": (CLEAN.replace("b =", "a ="), ":4: a was already given on line 3; b is missing, so did you mean b"),
    "several": (CLEAN + PASTED + CLEAN, ":15: m was already given on line 1; the file holds several instances (3)"),
    "reducible": (CLEAN.replace("x^5", "x^4"), ":2: f is reducible"),
    "composite": (CLEAN.replace("1FFAED", "1FFAEF"), ":6: n is composite"),
    "off the curve": (CLEAN.replace("029000", "029001"), ":7: P is not on the curve"),
    "subgroup": (CLEAN.replace("6221CA", "0").replace("0C88A6", "1"), ":9: Q has the wrong order"),
    "large": (CLEAN.ljust(65537), ": cannot read the instance: it is larger than 65536 bytes"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_bad_file_exits_2_with_its_name_line_and_cause(tmp_path, case):
    text, cause = REFUSALS[case]
    file = written(tmp_path, text)
    for command in (
        ["ecc2k", "solve", file],
        ["ecc2k-server", "check", file],
        ["ecc2k-server", "calc", file, "mul", 1],
    ):
        refused = run(*command, code=2)
        assert f"{file}{cause}" in refused.stderr
        assert refused.stdout == ""


def test_a_file_of_the_stated_size_is_read(tmp_path):
    assert facts(written(tmp_path, CLEAN.ljust(65536))) == facts("practice-21")


def test_an_instance_without_a_walk_says_so_and_lists_the_fields(tmp_path):
    messages = [
        facts("ecc2k-108"),
        run("ecc2k", "solve", "ecc2k-108", code=2).stderr,
        run("ecc2k", "walk", "ecc2k-108", "--seeds", "0-1", "--engine", "reference", code=2).stderr,
        run("ecc2k", "bench", "ecc2k-108", code=2).stderr,
        run("ecc2k-server", "serve", "ecc2k-108", "--data-dir", tmp_path, "--listen", "127.0.0.1:0", code=2).stderr,
    ]
    for message in messages:
        assert "the instance is valid, but no engine can walk it" in message
        assert "fast engines walk m = 131, 89, 83, 41, 23, and --engine reference walks m = 11, 23, 29, 41," in message


def test_a_field_for_the_reference_engine_alone_says_so_and_is_solved_by_it(tmp_path):
    file = written(tmp_path, SLOW_ONLY)
    assert "only --engine reference; the fast ones walk m = 131, 89, 83, 41, 23" in facts(file)
    assert "try --engine reference" in run("ecc2k", "solve", file, env=NO_GPU, code=2).stderr
    assert run("ecc2k", "solve", file, "--engine", "reference").stdout.splitlines()[-1] == "k = 123"
