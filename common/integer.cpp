#include "common/integer.hpp"

#include <stdexcept>

#include "common/comba.hpp"
#include "common/crypto.hpp"

namespace ecc2k {
namespace {

std::span<const std::uint64_t> limbs_of(const Integer& a) {
  return {mpz_limbs_read(a.get_mpz_t()), mpz_size(a.get_mpz_t())};
}

}  // namespace

bool is_prime(const Integer& a) { return mpz_probab_prime_p(a.get_mpz_t(), 32) != 0; }

Integer modulo(const Integer& a, const Integer& n) {
  Integer r;
  mpz_mod(r.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t());
  return r;
}

Integer multiply_modulo(const Integer& a, const Integer& b, const Integer& n) {
  Integer r;
  if (a == 0 || b == 0) return r;
  const auto size = static_cast<mp_size_t>(limbs_of(a).size() + limbs_of(b).size());
  comba_product(limbs_of(a), limbs_of(b), mpz_limbs_write(r.get_mpz_t(), size));
  mpz_limbs_finish(r.get_mpz_t(), sgn(a) == sgn(b) ? size : -size);
  mpz_mod(r.get_mpz_t(), r.get_mpz_t(), n.get_mpz_t());
  return r;
}

Integer power_modulo(const Integer& base, unsigned long exponent, const Integer& n) {
  Integer r = modulo(1, n);
  for (int i = std::bit_width(exponent) - 1; i >= 0; --i) {
    r = multiply_modulo(r, r, n);
    if ((exponent >> i & 1) != 0) r = multiply_modulo(r, base, n);
  }
  return r;
}

Integer invert_modulo(const Integer& a, const Integer& n) {
  Integer r;
  if (mpz_invert(r.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t()) == 0) throw std::domain_error("no inverse modulo n");
  return r;
}

Integer random_nonzero_below(const Integer& n) {
  // Sixteen spare bytes put the bias of the reduction below 2^-128.
  const Bytes bytes = random_bytes(bit_length(n) / 8 + 17);
  Integer r;
  mpz_import(r.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return r % (n - 1) + 1;
}

Integer to_integer(const Element& a) {
  Integer r;
  mpz_import(r.get_mpz_t(), a.words.size(), -1, sizeof(a.words[0]), 0, 0, a.words.data());
  return r;
}

Element to_element(const Integer& a) {
  if (a < 0 || bit_length(a) > 64 * kMaxWords) throw std::invalid_argument("the integer does not fit an element");
  Element e;
  mpz_export(e.words.data(), nullptr, -1, sizeof(e.words[0]), 0, 0, a.get_mpz_t());
  return e;
}

std::string to_hex(const Integer& a) { return a.get_str(-16); }

}  // namespace ecc2k
