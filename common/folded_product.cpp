#include "common/folded_product.hpp"

#include <tuple>
#include <utility>

#ifdef __x86_64__
#include <wmmintrin.h>
#endif

namespace ecc2k {

#ifdef __x86_64__
namespace {

#define ECC2K_PCLMUL [[gnu::target("pclmul"), gnu::always_inline]] inline

/// A polynomial in N vector registers, with two words in each.
template <int N>
struct Pairs {
  __m128i pair[N];

  ECC2K_PCLMUL __m128i at(int i) const { return i >= 0 && i < N ? pair[i] : _mm_setzero_si128(); }
  /// Words i and i + 1.
  ECC2K_PCLMUL __m128i from_word(int i) const {
    return i % 2 == 0 ? at(i / 2) : straddle(at(i >> 1), at((i >> 1) + 1));
  }

  ECC2K_PCLMUL static __m128i straddle(__m128i low, __m128i high) {
    return _mm_castpd_si128(_mm_shuffle_pd(_mm_castsi128_pd(low), _mm_castsi128_pd(high), 1));
  }
};

template <int Words>
using Wide = Pairs<(Words + 1) / 2>;

template <int Words>
ECC2K_PCLMUL Wide<Words> load_words(const std::uint64_t* words) {
  Wide<Words> a;
#pragma GCC unroll 16
  for (int i = 0; i < Words; i += 2) {
    const auto* source = reinterpret_cast<const __m128i*>(words + i);
    a.pair[i / 2] = i + 1 < Words ? _mm_loadu_si128(source) : _mm_loadl_epi64(source);
  }
  return a;
}

/// a · b, for factors of A and B words.
template <int A, int B>
ECC2K_PCLMUL Wide<A + B> wide_product(const Wide<A>& a, const Wide<B>& b) {
  // The products of words whose indices have an odd sum lie one word higher.
  Wide<A + B> even{}, odd{};
#pragma GCC unroll 16
  for (int i = 0; 2 * i < A; ++i) {
#pragma GCC unroll 16
    for (int j = 0; 2 * j < B; ++j) {
      even.pair[i + j] ^= _mm_clmulepi64_si128(a.pair[i], b.pair[j], 0x00);
      if (2 * i + 1 < A) odd.pair[i + j] ^= _mm_clmulepi64_si128(a.pair[i], b.pair[j], 0x01);
      if (2 * j + 1 < B) odd.pair[i + j] ^= _mm_clmulepi64_si128(a.pair[i], b.pair[j], 0x10);
      if (2 * i + 1 < A && 2 * j + 1 < B) even.pair[i + j + 1] ^= _mm_clmulepi64_si128(a.pair[i], b.pair[j], 0x11);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; 2 * i < A + B; ++i) even.pair[i] ^= odd.from_word(2 * i - 1);
  return even;
}

/// The part of t from z^m up, if that has `Words` words. The modulus has W.
template <int Words, int W, int N>
ECC2K_PCLMUL Wide<Words> excess(const Pairs<N>& t, int offset) {
  Wide<Words> high;
#pragma GCC unroll 16
  for (int i = 0; i < Words; i += 2) {
    high.pair[i / 2] = _mm_srl_epi64(t.from_word(W - 1 + i), _mm_cvtsi32_si128(offset)) ^
                       _mm_sll_epi64(t.from_word(W + i), _mm_cvtsi32_si128(64 - offset));
  }
  return high;
}

/// z^m equals the tail, of T words. One fold leaves an excess that is shorter than the tail, and the next leaves none.
template <int W, int T>
ECC2K_PCLMUL Element fold_twice(const FoldedProduct::Modulus& f, const Wide<2 * W>& t) {
  const Wide<T> tail = load_words<T>(f.tail);
  const Wide<W + T> once = wide_product<W, T>(excess<W, W>(t, f.offset), tail);
  const Wide<2 * T> twice = wide_product<T, T>(excess<T, W>(once, f.offset), tail);
  const auto top = static_cast<long long>((std::uint64_t{1} << f.offset) - 1);
  Element r;
#pragma GCC unroll 16
  for (int i = 0; i < W; i += 2) {
    __m128i sum = t.at(i / 2) ^ once.at(i / 2) ^ twice.at(i / 2);
    if (i + 2 >= W) sum &= i + 1 == W ? _mm_set_epi64x(0, top) : _mm_set_epi64x(top, -1);
    auto* destination = reinterpret_cast<__m128i*>(&r.words[i]);
    i + 1 < kMaxWords ? _mm_storeu_si128(destination, sum) : _mm_storel_epi64(destination, sum);
  }
  return r;
}

template <int W, int T>
[[gnu::target("pclmul")]] Element folded_multiply(const FoldedProduct::Modulus& f, const Element& a, const Element& b) {
  return fold_twice<W, T>(f, wide_product<W, W>(load_words<W>(a.words.data()), load_words<W>(b.words.data())));
}

template <int W, int T>
[[gnu::target("pclmul")]] Element folded_square(const FoldedProduct::Modulus& f, const Element& a) {
  const Wide<W> factor = load_words<W>(a.words.data());
  Wide<2 * W> t;
#pragma GCC unroll 16
  for (int i = 0; i < W; ++i) {
    const __m128i pair = factor.pair[i / 2];
    t.pair[i] = i % 2 == 0 ? _mm_clmulepi64_si128(pair, pair, 0x00) : _mm_clmulepi64_si128(pair, pair, 0x11);
  }
  return fold_twice<W, T>(f, t);
}

/// Entry 2 (W − 1) + T − 1 has the product and the square for those sizes.
template <int... I>
constexpr auto folds_by_size(std::integer_sequence<int, I...> /*indices*/) {
  return std::array{std::pair{&folded_multiply<I / 2 + 1, I % 2 + 1>, &folded_square<I / 2 + 1, I % 2 + 1>}...};
}

#undef ECC2K_PCLMUL

}  // namespace

FoldedProduct::FoldedProduct(const Element& f) {
  static constexpr auto kFolds = folds_by_size(std::make_integer_sequence<int, 2 * kMaxWords>{});
  const int m = f.degree();
  const Element tail = f + Element::unit(m);
  if (!__builtin_cpu_supports("pclmul") || 2 * tail.degree() > m || tail.degree() >= 128) return;
  modulus_ = {{tail.words[0], tail.words[1]}, m % 64};
  std::tie(multiply_, square_) = kFolds[2 * (m / 64) + tail.degree() / 64];
}
#else
FoldedProduct::FoldedProduct(const Element& /*f*/) {}
#endif

}  // namespace ecc2k
