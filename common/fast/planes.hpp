// The walk's linear maps as circuits on bit planes: plane i holds coefficient i of as many elements as it has bits.
//
// `Ops` supplies the machine:
//   Word, kWordBits        a plane, with ^, &, |, ~, << and >>, and the bits in each of its lanes
//   splat(k)               the constant k in every lane
//   select(mask, a, b)     a where the mask is set, b elsewhere
//   xor3, majority         the two outputs of a full adder
//   multiply_add(a, b, c)  optional: (a & b) ^ c in one operation
//   exchange_bytes<S>      optional: a faster `exchange` for S = 8 and 16
#pragma once

#include <bit>
#include <cstdint>

#include "common/fast/field_shape.hpp"
#include "common/fast/unroll.hpp"

namespace ecc2k::fast {

enum class Basis { kPolynomial, kNormal };

/// bit[i] is the coefficient of c^i, or of γ_i. bit[0] is zero.
template <Basis B, int M, class Ops>
struct Planes {
  typename Ops::Word bit[M + 1];
};

/// bit[i] is bit i of each element's weight.
template <class Ops>
struct Weight {
  static constexpr int kBits = 8;
  typename Ops::Word bit[kBits];
};

namespace detail {

/// The low S bits of every group of 2S.
template <class Ops, int S>
ECC2K_INLINE typename Ops::Word low_halves() {
  return Ops::splat(~std::uint64_t{0} / ((std::uint64_t{1} << S) + 1));
}

/// One stage of a transposition: the high halves of a trade places with the low halves of b.
template <class Ops, int S, int Rows>
ECC2K_INLINE void exchange(typename Ops::Word* rows) {
  ECC2K_UNROLL
  for (int i = 0; i < Rows; ++i) {
    if (i & S) continue;
    if constexpr (S >= 8 && requires { Ops::template exchange_bytes<S>(rows[0], rows[0]); }) {
      Ops::template exchange_bytes<S>(rows[i], rows[i + S]);
    } else {
      const auto a = rows[i];
      const auto b = rows[i + S];
      rows[i] = Ops::select(low_halves<Ops, S>(), a, b << S);
      rows[i + S] = Ops::select(low_halves<Ops, S>(), a >> S, b);
    }
  }
}

/// The butterflies of a change of basis at levels K and 2K. For K a power of two, c^K = γ_K, and γ_K γ_i = γ_(K+i) +
/// γ_(K-i), so level K adds each plane above an odd multiple of K to its mirror image below. Two levels join planes in
/// fours, which take three operations in place. Towards the normal basis level K comes first, and otherwise last.
template <Basis To, int M, class Ops, int K>
ECC2K_INLINE void fold(typename Ops::Word* bit) {
  const auto add = [&](int to, int from) {
    if (from <= M) bit[to] ^= bit[from];
  };
  ECC2K_UNROLL
  for (int p = 1; p <= M; ++p) {
    const int offset = p % (4 * K);
    const int q = p + 2 * (K - offset);
    const int r = p + 2 * K;
    const int s = q + 2 * K;
    if (offset == K) add(p, r);
    if (offset == 0 || offset >= K) continue;
    if (To == Basis::kPolynomial) add(q, r);
    if (s <= M) {
      bit[p] = Ops::xor3(bit[p], bit[q], bit[s]);
    } else {
      add(p, q);
    }
    add(r, s);
    if (To == Basis::kNormal) add(q, r);
  }
}

/// sum + select(mask, a, b). A GPU's assembler would put off a plain XOR to merge it with a later one, and so keep
/// twice as many planes in registers.
template <class Ops, class Word>
ECC2K_INLINE Word add_selected(Word sum, Word mask, Word a, Word b) {
  if constexpr (requires { Ops::multiply_add(mask, a, sum); }) {
    return Ops::multiply_add(~mask, b, Ops::multiply_add(mask, a, sum));
  } else {
    return sum ^ Ops::select(mask, a, b);
  }
}

}  // namespace detail

/// A change of basis folds at K = 2, 4, ... up to M.
template <int M>
constexpr int kFoldLevels = std::bit_width(unsigned{M}) - 1;

/// Sums N planes with a chain of full adders, and then their carries likewise.
template <class Ops, int N>
ECC2K_INLINE void count(const typename Ops::Word* planes, typename Ops::Word* total) {
  typename Ops::Word carries[N / 2 + 1];
  auto sum = planes[0];
  ECC2K_UNROLL
  for (int i = 1; i + 1 < N; i += 2) {
    carries[i / 2] = Ops::majority(sum, planes[i], planes[i + 1]);
    sum = Ops::xor3(sum, planes[i], planes[i + 1]);
  }
  if constexpr (N % 2 == 0) {
    carries[N / 2 - 1] = sum & planes[N - 1];
    sum ^= planes[N - 1];
  }
  total[0] = sum;
  if constexpr (N > 1) count<Ops, N / 2>(carries, total + 1);
}

/// Transposes in place: `Rows` words, each of which holds `Bits` bits of one element, become `Bits` planes.
/// With fewer rows than a word has bits, row i holds elements i, i + Rows, ... side by side.
template <class Ops, int Bits, int Rows = Ops::kWordBits>
ECC2K_INLINE void rows_to_planes(typename Ops::Word* rows) {
  constexpr int kKept = std::bit_ceil(unsigned{Bits});
  for_each_index<std::countr_zero(unsigned{Rows})>([&](auto stage) {
    constexpr int kS = Rows / 2 >> stage;
    if constexpr (kS < kKept) {
      detail::exchange<Ops, kS, kKept>(rows);
    } else {
      ECC2K_UNROLL
      for (int i = 0; i < kS; ++i) rows[i] |= rows[i + kS] << kS;
    }
  });
}

/// The inverse of rows_to_planes. It reads the first `Bits` words, and writes all `Rows`.
template <class Ops, int Bits, int Rows = Ops::kWordBits>
ECC2K_INLINE void planes_to_rows(typename Ops::Word* rows) {
  constexpr int kKept = std::bit_ceil(unsigned{Bits});
  ECC2K_UNROLL
  for (int i = Bits; i < kKept; ++i) rows[i] = Ops::splat(0);
  for_each_index<std::countr_zero(unsigned{Rows})>([&](auto stage) {
    constexpr int kS = 1 << stage;
    if constexpr (kS < kKept) {
      detail::exchange<Ops, kS, kKept>(rows);
    } else {
      ECC2K_UNROLL
      for (int i = 0; i < kS; ++i) {
        rows[i + kS] = rows[i] >> kS & detail::low_halves<Ops, kS>();
        rows[i] &= detail::low_halves<Ops, kS>();
      }
    }
  });
}

template <int M, class Ops>
ECC2K_INLINE Planes<Basis::kNormal, M, Ops> to_normal(const Planes<Basis::kPolynomial, M, Ops>& a) {
  Planes<Basis::kNormal, M, Ops> r;
  ECC2K_UNROLL
  for (int i = 0; i <= M; ++i) r.bit[i] = a.bit[i];
  for_each_index<(kFoldLevels<M> + 1) / 2>(
      [&](auto pair) { detail::fold<Basis::kNormal, M, Ops, (2 << 2 * pair)>(r.bit); });
  return r;
}

template <int M, class Ops>
ECC2K_INLINE Planes<Basis::kPolynomial, M, Ops> to_polynomial(const Planes<Basis::kNormal, M, Ops>& a) {
  constexpr int kPairs = (kFoldLevels<M> + 1) / 2;
  Planes<Basis::kPolynomial, M, Ops> r;
  ECC2K_UNROLL
  for (int i = 0; i <= M; ++i) r.bit[i] = a.bit[i];
  for_each_index<kPairs>(
      [&](auto pair) { detail::fold<Basis::kPolynomial, M, Ops, (2 << 2 * (kPairs - 1 - pair))>(r.bit); });
  return r;
}

template <int M, class Ops>
ECC2K_INLINE Weight<Ops> weight(const Planes<Basis::kNormal, M, Ops>& a) {
  static_assert(M < 1 << Weight<Ops>::kBits);
  Weight<Ops> total{};
  count<Ops, M>(a.bit + 1, total.bit);
  return total;
}

/// The mask of the elements whose weight is above the cutoff: the borrow of cutoff − weight.
template <class Ops>
ECC2K_INLINE typename Ops::Word above(const Weight<Ops>& w, std::uint32_t cutoff) {
  auto borrow = Ops::splat(0);
  ECC2K_UNROLL
  for (int i = 0; i < Weight<Ops>::kBits; ++i) {
    borrow = Ops::majority(borrow, w.bit[i], Ops::splat(std::uint64_t{cutoff >> i & 1} - 1));
  }
  return borrow;
}

/// a + σ^j(a), with j = 3 + ⌊w / 2⌋ mod 8 for each element.
///
/// In the order γ_1, σ(γ_1), σ²(γ_1), ... the Frobenius map is a rotation, so the three conditional permutations are
/// the stages of a barrel shifter. It streams along that orbit, which keeps few intermediate planes alive.
template <int M, class Ops>
ECC2K_INLINE Planes<Basis::kNormal, M, Ops> add_frobenius(const Planes<Basis::kNormal, M, Ops>& a,
                                                          const Weight<Ops>& w) {
  constexpr int kLongest = 10;
  Planes<Basis::kNormal, M, Ops> r;
  r.bit[0] = Ops::splat(0);
  typename Ops::Word orbit[M + kLongest], by_3_or_4[M + kLongest], by_3_to_6[M + kLongest];
  int i = 1;
  ECC2K_UNROLL
  for (int k = 0; k < M + kLongest; ++k) {
    orbit[k] = a.bit[i];
    if (k >= 4) by_3_or_4[k] = Ops::select(w.bit[1], orbit[k - 4], orbit[k - 3]);
    if (k >= 6) by_3_to_6[k] = Ops::select(w.bit[2], by_3_or_4[k - 2], by_3_or_4[k]);
    if (k >= kLongest) r.bit[i] = detail::add_selected<Ops>(orbit[k], w.bit[3], by_3_to_6[k - 4], by_3_to_6[k]);
    i = FieldShape<M>::conjugate(i);
  }
  return r;
}

}  // namespace ecc2k::fast
