// The walk as a careful user of NTL would write it: Montgomery's trick, no allocation in a step, and a table for the
// weight.
#include "host/bench/ntl_module.hpp"

#include <NTL/GF2X.h>
#include <NTL/HAVE_PCLMUL.h>
#include <NTL/version.h>

#include <array>
#include <bit>

namespace ecc2k::bench {
namespace {

using NTL::GF2X;

/// The cpu engine's fields have up to 192 bits.
using Weighed = std::array<std::uint64_t, 3>;

GF2X to_polynomial(const Element& a) {
  GF2X polynomial;
  for (int i = a.degree(); i >= 0; --i) NTL::SetCoeff(polynomial, i, a.test(i) ? 1 : 0);
  return polynomial;
}

Element to_element(const GF2X& polynomial) {
  Element a;
  for (long i = 0; i < polynomial.xrep.length(); ++i) a.words.at(i) = polynomial.xrep[i];
  return a;
}

class BatchedWalks final : public NtlWalks {
 public:
  explicit BatchedWalks(const NtlSetup& setup)
      : f_(to_polynomial(setup.modulus)), a_(to_polynomial(setup.a)), normal_(8 * Weighed().size()) {
    for (const NtlPoint& p : setup.points) walks_.push_back({to_polynomial(p.x), to_polynomial(p.y)});
    for (std::size_t i = 0; i < setup.normal_powers.size(); ++i) {
      for (unsigned byte = 0; byte < 256; ++byte) {
        if ((byte >> i % 8 & 1) != 0) add_to(normal_.at(i / 8)[byte], setup.normal_powers[i].words);
      }
    }
  }

  void step() override {
    NTL::set(product_);
    for (State& walk : walks_) {
      const int jump = 3 + weight(walk.x) / 2 % 8;
      add_conjugate(walk.d, walk.x, jump);
      add_conjugate(walk.e, walk.y, jump);
      NTL::MulMod(walk.e, walk.e, product_, f_);
      NTL::MulMod(product_, product_, walk.d, f_);
    }
    NTL::InvMod(inverse_, product_, f_.val());
    for (auto walk = walks_.rbegin(); walk != walks_.rend(); ++walk) {
      NTL::MulMod(slope_, walk->e, inverse_, f_);
      NTL::MulMod(inverse_, inverse_, walk->d, f_);
      // x' = λ² + λ + d + a, and y' = λ (x + x') + x' + y.
      NTL::SqrMod(next_x_, slope_, f_);
      next_x_ += slope_;
      next_x_ += walk->d;
      next_x_ += a_;
      walk->x += next_x_;
      NTL::MulMod(slope_, slope_, walk->x, f_);
      walk->y += slope_;
      walk->y += next_x_;
      walk->x.swap(next_x_);
    }
  }

  NtlPoint point(std::size_t walk) const override {
    return {to_element(walks_.at(walk).x), to_element(walks_.at(walk).y)};
  }

 private:
  struct State {
    GF2X x, y;
    GF2X d;  ///< x + σ^j x.
    GF2X e;  ///< y + σ^j y, times the d of all walks before.
  };

  static void add_to(Weighed& sum, const auto& words) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] ^= words[i];
  }

  int weight(const GF2X& x) const {
    Weighed sum{};
    for (long i = 0; i < 8 * x.xrep.length(); ++i) add_to(sum, normal_[i][x.xrep[i / 8] >> 8 * (i % 8) & 255]);
    return std::popcount(sum[0]) + std::popcount(sum[1]) + std::popcount(sum[2]);
  }

  void add_conjugate(GF2X& sum, const GF2X& value, int jump) const {
    NTL::SqrMod(sum, value, f_);
    for (int i = 1; i < jump; ++i) NTL::SqrMod(sum, sum, f_);
    sum += value;
  }

  NTL::GF2XModulus f_;
  GF2X a_;
  std::vector<std::array<Weighed, 256>> normal_;  ///< Each value of each byte of x, in the normal basis.
  std::vector<State> walks_;
  GF2X product_, inverse_, slope_, next_x_;
};

std::unique_ptr<NtlWalks> make_batched_walks(const NtlSetup& setup) { return std::make_unique<BatchedWalks>(setup); }

}  // namespace
}  // namespace ecc2k::bench

const ecc2k::bench::NtlModule kEcc2kNtlModule = {
#ifdef NTL_HAVE_PCLMUL
    "NTL " NTL_VERSION ", built with PCLMULQDQ",
#else
    "NTL " NTL_VERSION ", built without PCLMULQDQ",
#endif
    ecc2k::bench::make_batched_walks};
