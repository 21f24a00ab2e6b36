"""The commands that need no database."""

import hashlib
import struct

import pytest
from hand_client import PRACTICE_21, RIGGED_130, RIGGED_K, VECTORS, known_reports, parse_report
from running_server import run_command

# So few points are distinguished that most walks end in a cycle, and are abandoned.
CYCLING = ("practice-21", "--cutoff", "2")


def output(*arguments):
    result = run_command(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def facts(*arguments):
    return {line[:22].strip(): line[22:] for line in output("check", *arguments).splitlines()}


def numbers(instance_text):
    pairs = (line.split(" = ") for line in instance_text.splitlines())
    return {key: int(value.replace(" ", ""), 16) for key, value in pairs if key not in ("m", "f")}


def test_check_gives_the_documented_fingerprints():
    values = numbers((VECTORS / "instances" / "ecc2k-130.txt").read_text())
    fields = [sum(1 << e for e in (131, 13, 2, 1, 0)), *(values[k] for k in ("a", "b", "P_x", "P_y", "Q_x", "Q_y"))]
    instance = hashlib.sha256(b"ecc2k instance" + struct.pack(">H", 131) + b"".join(n.to_bytes(17) for n in fields))
    campaign = hashlib.sha256(b"ecc2k campaign" + struct.pack(">H32sHQ", 1, instance.digest(), 34, 809016391))
    found = facts("ecc2k-130")
    assert found["instance fingerprint"] == instance.hexdigest()
    assert found["campaign fingerprint"] == campaign.hexdigest()
    assert facts("ecc2k-130", "--cutoff", "36")["campaign fingerprint"] != campaign.hexdigest()


def test_check_says_that_an_instance_cannot_be_walked():
    assert "no type-II normal basis" in facts("ecc2k-95")["cannot be walked"]


def test_plant_keeps_a_fresh_k_out_of_the_instance(tmp_path):
    planted = run_command("plant", "practice-65")
    k = planted.stderr.removeprefix("k = ").strip()
    assert k not in planted.stdout.replace(" ", "")
    assert planted.stdout == output("plant", "practice-65", "--k", "0x" + k)
    assert planted.stdout != output("plant", "practice-65")

    file = tmp_path / "planted.txt"
    file.write_text(planted.stdout)
    values = numbers(planted.stdout)
    assert [int(word, 16) for word in output("calc", file, "mul", k).split()] == [values["Q_x"], values["Q_y"]]


def test_calc_confirms_a_published_logarithm():
    values = numbers((VECTORS / "instances" / "ecc2k-95.txt").read_text())
    assert output("calc", "ecc2k-95", "mul", "7A4249BA547313AF5D482092") == f"{values['Q_x']:X} {values['Q_y']:X}\n"
    assert output("calc", "ecc2k-95", "mul", f"{values['n']:x}") == "infinity\n"


def test_replay_reaches_a_known_point_at_the_real_cutoff():
    report = known_reports("ecc2k-130-cutoff-34")[1]
    assert parse_report(output("replay", "ecc2k-130", f"{report[0]:x}").splitlines()[0]) == report


def test_replay_fails_on_an_abandoned_walk():
    result = run_command("replay", *CYCLING, "0")
    assert (result.returncode, result.stdout) == (1, "")
    assert "abandoned" in result.stderr


def test_replay_gives_k_from_a_start_at_infinity(tmp_path):
    alpha = output("replay", *PRACTICE_21, "7").split("alpha = ")[1].split()[0]
    k = int(facts("practice-21")["order n"].split()[0], 16) - int(alpha, 16)
    file = tmp_path / "planted.txt"
    file.write_text(output("plant", "practice-21", "--k", f"{k:x}"))
    first, second, last = output("replay", file, "7").splitlines()
    assert parse_report(first) == (7, 0, 0)
    assert "infinity" in second
    assert last == f"k = {k:X}"


@pytest.mark.parametrize(
    ("arguments", "code", "last_line"),
    [
        ((*RIGGED_130, "5", "0x2a"), 0, f"k = {RIGGED_K:X}"),
        ((*RIGGED_130, "5", "6"), 1, "no collision"),
        ((*PRACTICE_21, "a5a", "d40"), 1, "fruitless"),
        ((*CYCLING, "0", "1"), 1, "invalid"),
    ],
)
def test_resolve_names_the_outcome(arguments, code, last_line):
    result = run_command("resolve", *arguments)
    assert result.returncode == code
    assert result.stdout.splitlines()[-1].startswith(last_line)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "a command is needed"),
        ("check nonesuch", "neither a file nor a built-in"),
        ("check practice-21 --cutoff 23", "impossible"),
        ("plant practice-21 --k 0", "k must be from 1"),
        ("replay ecc2k-95 0", "unsupported"),
        ("replay practice-21 10000000000000000", "64 bits"),
        ("resolve practice-21 1", "required"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, cause):
    result = run_command(*command.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
