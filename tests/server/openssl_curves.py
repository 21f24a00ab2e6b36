"""OpenSSL's binary curves and its arithmetic on them, straight from libcrypto."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_void_p

LIBRARY = ctypes.CDLL("libcrypto.so.3")


def call(name, *arguments, result=c_int):
    """Every function used here gives zero or null when it fails."""
    function = getattr(LIBRARY, name)
    function.restype = result
    value = function(*arguments)
    assert value, name
    return value


def make(name, *arguments):
    """Nothing is freed: the test's process is short."""
    return c_void_p(call(name, *arguments, result=c_void_p))


CONTEXT = make("BN_CTX_new")


def big(value=0):
    return make("BN_bin2bn", value.to_bytes(128), 128, None)


def small(number):
    return int(call("BN_bn2hex", number, result=c_char_p), 16)


def binary_curve_names():
    class Builtin(ctypes.Structure):
        _fields_ = (("nid", c_int), ("comment", c_char_p))

    curves = (Builtin * call("EC_get_builtin_curves", None, c_size_t(0), result=c_size_t))()
    call("EC_get_builtin_curves", curves, c_size_t(len(curves)), result=c_size_t)
    names = (call("OBJ_nid2sn", curve.nid, result=c_char_p).decode() for curve in curves)
    return [name for name in names if name.startswith(("sect", "c2pnb", "c2tnb"))]


def field_operation(name, f, *operands):
    """BN_GF2m_mod_mul, _sqr or _inv."""
    result = big()
    call(f"BN_GF2m_mod_{name}", result, *map(big, operands), big(f), CONTEXT)
    return small(result)


class Curve:
    """Points are pairs of integers, and none is at infinity."""

    def __init__(self, name):
        self.group = make("EC_GROUP_new_by_curve_name", call("OBJ_sn2nid", name.encode()))
        parameters = big(), big(), big()
        call("EC_GROUP_get_curve", self.group, *parameters, CONTEXT)
        self.f, self.a, self.b = map(small, parameters)
        self.m = self.f.bit_length() - 1
        self.n = small(make("EC_GROUP_get0_order", self.group))
        self.h = small(make("EC_GROUP_get0_cofactor", self.group))
        self.base = self._pair(make("EC_GROUP_get0_generator", self.group))

    def multiply(self, k, p):
        result = make("EC_POINT_new", self.group)
        call("EC_POINT_mul", self.group, result, None, self._point(p), big(k), CONTEXT)
        return self._pair(result)

    def add(self, p, q):
        result = make("EC_POINT_new", self.group)
        call("EC_POINT_add", self.group, result, self._point(p), self._point(q), CONTEXT)
        return self._pair(result)

    def negate(self, p):
        result = self._point(p)
        call("EC_POINT_invert", self.group, result, CONTEXT)
        return self._pair(result)

    def _point(self, pair):
        point = make("EC_POINT_new", self.group)
        call("EC_POINT_set_affine_coordinates", self.group, point, *map(big, pair), CONTEXT)
        return point

    def _pair(self, point):
        x, y = big(), big()
        call("EC_POINT_get_affine_coordinates", self.group, point, x, y, CONTEXT)
        return small(x), small(y)
