"""`ecc2k-server calc` against Certicom's logarithms, OpenSSL and the definition of the normal basis."""

import random

import openssl_curves as openssl
import pytest
from hand_client import VECTORS
from running_server import run_command

STANDARD_CURVES = openssl.binary_curve_names()


def calc(instance, *words, code=0):
    result = run_command("calc", instance, *(f"{word:x}" if isinstance(word, int) else word for word in words))
    assert result.returncode == code, result.stderr
    assert result.stdout == "" if code == 2 else result.stderr == ""
    return (result.stdout or result.stderr).strip()


def element(instance, *words):
    return int(calc(instance, *words), 16)


def point(instance, *words):
    return tuple(int(word, 16) for word in calc(instance, *words).split())


def curve_file(folder, f, **numbers):
    m = f.bit_length() - 1
    terms = " + ".join(f"x^{e}" for e in range(m, -1, -1) if f >> e & 1)
    file = folder / "curve.txt"
    file.write_text(f"m = {m}\nf = {terms}\n" + "".join(f"{key} = {value:X}\n" for key, value in numbers.items()))
    return file


def vector_rows(name):
    return [line.split() for line in (VECTORS / name).read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("name", ["ecc2k-95", "ecc2k-108"])
def test_verify_confirms_certicoms_logarithm_and_no_other(name):
    k = int(dict(vector_rows("logarithms.txt"))[name], 16)
    assert calc(name, "verify", k) == "[K]P = Q"
    assert calc(name, "verify", k + 1, code=1) == "[K]P is not Q"
    assert calc(name, "verify", 0, code=1) == "[K]P is not Q"


def test_openssl_has_the_standard_curves():
    assert {"sect113r1", "sect571k1", "sect571r1", "c2pnb176v1", "c2tnb431r1"} <= set(STANDARD_CURVES)


@pytest.mark.parametrize("name", STANDARD_CURVES)
def test_agrees_with_openssl(name, tmp_path):
    curve, draw = openssl.Curve(name), random.Random(name)
    k, j = draw.randrange(2, curve.n), draw.randrange(2, curve.n)
    p, q = curve.base, curve.multiply(k, curve.base)
    file = curve_file(tmp_path, curve.f, a=curve.a, b=curve.b, h=curve.h, n=curve.n, P_x=p[0], P_y=p[1])
    assert point(file, "mul", k) == q

    file = curve_file(tmp_path, curve.f, a=curve.a, b=curve.b)
    assert point(file, "mul", j, *q) == curve.multiply(j, q)
    assert point(file, "add", *p, *q) == curve.add(p, q)
    assert point(file, "add", *q, *q) == curve.add(q, q)
    assert point(file, "negate", *q) == curve.negate(q)
    assert element(file, "field-mul", *q) == openssl.field_operation("mul", curve.f, *q)
    assert element(file, "field-invert", q[0]) == openssl.field_operation("inv", curve.f, q[0])
    squares = tuple(openssl.field_operation("sqr", curve.f, c) for c in q)
    if max(curve.a, curve.b) == 1:
        assert point(file, "frobenius", *q) == squares
    else:
        assert element(file, "field-square", q[0]) == squares[0]


@pytest.mark.parametrize("m", [2, 4, 60, 178, 562])
def test_f_may_have_every_term(m, tmp_path):
    """For these m, f = (x^(m+1) + 1) / (x + 1) is irreducible."""
    f, draw = (2 << m) - 1, random.Random(m)
    a, b = draw.randrange(1, 1 << m), draw.randrange(1, 1 << m)
    file = curve_file(tmp_path, f, a=a, b=b)

    def product(u, v):
        total = 0
        for i in reversed(range(m)):
            total = total << 1 ^ (u if v >> i & 1 else 0)
            total = min(total, total ^ f)
        return total

    assert element(file, "field-mul", a, b) == product(a, b)
    assert product(element(file, "field-invert", a), a) == 1
    assert element(file, "field-add", a, b) == a ^ b
    assert element(file, "field-frobenius", a, str(m + 1)) == product(a, a)


@pytest.mark.parametrize("exponents", [(2, 1), (3, 1), (6, 1), (9, 1), (131, 13, 2, 1), (233, 74)])
def test_the_normal_basis_is_the_one_defined(exponents, tmp_path):
    m = exponents[0]
    file = curve_file(tmp_path, sum(1 << e for e in exponents) + 1, a=0, b=1)
    first, last = (element(file, "from-normal", 1 << i) for i in (0, m - 1))
    # γ_i γ_j = γ_(i+j) + γ_(i-j), where γ_(m+1) = γ_m, and the sum of all the γ_i is 1.
    assert element(file, "to-normal", element(file, "field-square", first)) == 0b10
    assert element(file, "to-normal", element(file, "field-mul", first, last)) == 0b11 << m - 2
    assert element(file, "to-normal", 1) == (1 << m) - 1
    assert calc(file, "weight", 1) == str(m)


def test_a_step_of_the_walk_can_be_taken_by_hand():
    (_, x, y, weight, *_), (_, *following) = vector_rows("trace-ecc2k-130.txt")[:2]
    assert calc("ecc2k-130", "weight", x) == weight
    conjugate = point("ecc2k-130", "frobenius", x, y, str(3 + int(weight) // 2 % 8))
    assert point("ecc2k-130", "add", x, y, *conjugate) == tuple(int(c, 16) for c in following[:2])


def test_named_points_and_infinity():
    assert calc("practice-21", "add", "infinity", "Q") == calc("practice-21", "mul", "0x19D8A0", "p") == "6221CA C88A6"
    assert calc("practice-21", "add", "P", *point("practice-21", "negate", "P")) == "infinity"
    assert calc("practice-21", "frobenius", "infinity") == calc("practice-21", "mul", 0) == "infinity"


def test_k_is_not_reduced_by_n_for_a_point_outside_the_subgroup():
    assert calc("practice-21", "mul", "1FFAED", 0, 1) == "0 1"
    assert calc("practice-21", "mul", 2, 0, 1) == "infinity"


def test_verify_needs_no_order(tmp_path):
    file = curve_file(tmp_path, 0b10011, a=8, b=9, P_x=8, P_y=1, Q_x=8, Q_y=9)
    assert [k for k in range(12) if run_command("calc", file, "verify", f"{k:x}").returncode == 0] == [10]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("divide 1 2", "there is no operation 'divide'; choose from verify, mul"),
        ("mul", "K is required; write `calc INSTANCE mul K [POINT]`"),
        ("mul 1O", "K has the letter O"),
        ("mul 1", "curve.txt: this operation needs P"),
        ("negate Q", "curve.txt: this operation needs Q"),
        ("negate 8", "Y is required"),
        ("negate 8 2", "(8, 2) is not on the curve"),
        ("add 8 1", "POINT is required"),
        ("frobenius 8 1", "a or b is outside GF(2)"),
        ("field-square 1 2", "'2' is one operand too many"),
        ("field-mul 1 10", "B has 5 bits, but m = 4"),
        ("field-invert 0", "no inverse"),
        ("field-frobenius 1 a", "J must be a decimal number"),
        ("weight 1", "GF(2^4) has no type-II normal basis"),
        ("to-normal 1", "no type-II normal basis"),
        ("from-normal 1", "no type-II normal basis"),
    ],
)
def test_bad_input_exits_2_with_its_cause(words, cause, tmp_path):
    assert cause in calc(curve_file(tmp_path, 0b10011, a=8, b=9), *words.split(), code=2)


def test_a_point_in_one_pair_of_quotes_is_refused_with_advice():
    assert "give X and Y apart" in calc("practice-21", "negate", calc("practice-21", "mul", 5), code=2)
    assert calc("practice-21", "negate", "62 21CA", "0C 88A6") == "6221CA 6EA96C"


def test_an_empty_operand_is_not_skipped():
    assert "K has no hexadecimal digits" in calc("practice-21", "verify", "", code=2)


def test_the_help_has_every_operation_and_the_warning():
    text = run_command("calc", "--help").stdout
    for name in calc("practice-21", "nonesuch", code=2).split("choose from ")[1].split(", "):
        assert f"\n  {name} " in text
    assert "not constant-time" in text
