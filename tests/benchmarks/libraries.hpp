// Our numbers as NTL's and OpenSSL's.
#pragma once

#include <NTL/GF2X.h>
#include <openssl/bn.h>

#include <memory>

#include "common/integer.hpp"

namespace ecc2k::bench {

using Number = std::shared_ptr<BIGNUM>;
using Scratch = std::shared_ptr<BN_CTX>;

inline Number new_number() { return {BN_new(), BN_free}; }
inline Scratch new_scratch() { return {BN_CTX_new(), BN_CTX_free}; }

inline Number to_openssl(const Integer& a) {
  BIGNUM* number = nullptr;
  BN_hex2bn(&number, to_hex(a).c_str());
  return {number, BN_free};
}
inline Number to_openssl(const Element& a) { return to_openssl(to_integer(a)); }

inline Integer from_openssl(const BIGNUM* a) {
  char* text = BN_bn2hex(a);
  Integer value(text, 16);
  OPENSSL_free(text);
  return value;
}

inline NTL::GF2X to_ntl(const Element& a) {
  NTL::GF2X polynomial;
  for (int i = a.degree(); i >= 0; --i) NTL::SetCoeff(polynomial, i, a.test(i) ? 1 : 0);
  return polynomial;
}

}  // namespace ecc2k::bench
