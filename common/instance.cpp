#include "common/instance.hpp"

#include <format>
#include <utility>

#include "common/error.hpp"

namespace ecc2k {
namespace {

/// An endomorphism u + vσ.
struct Endomorphism {
  Integer u, v;
};

/// σ² = μσ − 2.
int trace_of_frobenius(int a) { return a == 1 ? 1 : -1; }

Endomorphism frobenius_power(int m, int a) {
  Endomorphism power{1, 0};
  for (int i = 0; i < m; ++i) power = {-2 * power.v, power.u + trace_of_frobenius(a) * power.v};
  return power;
}

}  // namespace

Integer koblitz_order(int m, int a) {
  const auto [u, v] = frobenius_power(m, a);
  return (Integer(1) << m) + 1 - (2 * u + trace_of_frobenius(a) * v);
}

// σ^m is the identity, so u + vλ = 1.
Integer frobenius_eigenvalue(int m, int a, const Integer& n) {
  const auto [u, v] = frobenius_power(m, a);
  return modulo((1 - u) * invert_modulo(v, n), n);
}

Instance Instance::planted(const Integer& k) const {
  if (k <= 0 || k >= order) {
    throw Error(ExitCode::kBadInput, std::format("k must be from 1 to n - 1, which is {}", to_hex(Integer(order - 1))));
  }
  Instance copy = *this;
  copy.target = curve.multiply(k, base);
  return copy;
}

Digest Instance::fingerprint() const {
  ByteWriter out;
  out.raw(as_bytes("ecc2k instance"))
      .integer(static_cast<std::uint16_t>(m()))
      .number(curve.field().modulus().words, m() + 1);
  for (const Element& e : {curve.a(), curve.b(), base.x, base.y, target.x, target.y}) out.number(e.words, m());
  return sha256(out.bytes());
}

}  // namespace ecc2k
