// Two remainders u and v have cofactors b and c, with b·a = u and c·a = v modulo f. A step cancels the leading term of
// the higher remainder with a shift of the lower. The degrees are tracked and never searched for, and since
// deg b + deg v ≤ m and deg c + deg u ≤ m, the significant words of a remainder and a cofactor are about as many as
// f's.
#include "common/euclid.hpp"

#include <algorithm>
#include <utility>

namespace ecc2k {
namespace {

/// The most significant word is first. The top bit stands for z^u_degree in u, z^v_degree in v, z^(m − v_degree) in b,
/// and z^(m − u_degree) in c. So aligned, the two rows are added without a shift, whichever is the higher.
struct Rows {
  Words u{}, v{}, b{}, c{};
  int u_degree;  ///< A bound: u may begin with zeros.
  int v_degree;
};

/// The top word of (high, low) << shift, and the bottom word of (high, low) >> shift, for a shift below 64.
inline std::uint64_t funnel_up(std::uint64_t high, std::uint64_t low, int shift) {
  return high << (shift & 63) | low >> 1 >> (~shift & 63);
}
inline std::uint64_t funnel_down(std::uint64_t high, std::uint64_t low, int shift) {
  return low >> (shift & 63) | high << 1 << (~shift & 63);
}

/// Steps on R words of the remainders and C of the cofactors, until u's first word is zero or its degree is below
/// `floor`. Which row is the higher is a coin toss, so a mask chooses, and no branch.
template <int R, int C>
[[gnu::always_inline]] inline void step_down_to(Rows& rows, int floor) {
  std::uint64_t u[R + 1], v[R], b[C], c[C];
#pragma GCC unroll 16
  for (int i = 0; i < R; ++i) u[i] = rows.u[i], v[i] = rows.v[i];
#pragma GCC unroll 16
  for (int i = 0; i < C; ++i) b[i] = rows.b[i], c[i] = rows.c[i];
  std::int64_t u_degree = rows.u_degree;
  std::int64_t v_degree = rows.v_degree;
  while (u[0] != 0) {
    const int zeros = std::countl_zero(u[0]);
    const std::int64_t degree = u_degree - zeros;
    if (degree < floor) break;
    const std::int64_t u_is_lower = (degree - v_degree) >> 63;
    const std::int64_t shortfall = (degree - v_degree) & u_is_lower;
    u_degree = degree - shortfall;
    v_degree += shortfall;
#pragma GCC unroll 16
    for (int i = 0; i < R; ++i) {
      u[i] = (i + 1 < R ? funnel_up(u[i], u[i + 1], zeros) : u[i] << zeros) ^ v[i];
      v[i] ^= u[i] & u_is_lower;
    }
#pragma GCC unroll 16
    for (int i = C - 1; i >= 0; --i) {
      c[i] = i > 0 ? funnel_down(c[i - 1], c[i], zeros) : c[i] >> zeros;
      b[i] ^= c[i];
      c[i] ^= b[i] & u_is_lower;
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < R; ++i) rows.u[i] = u[i], rows.v[i] = v[i];
#pragma GCC unroll 16
  for (int i = 0; i < C; ++i) rows.b[i] = b[i], rows.c[i] = c[i];
  rows.u_degree = static_cast<int>(u_degree);
  rows.v_degree = static_cast<int>(v_degree);
}

/// step_down_to<R, C>, unless no inversion dwells on those sizes.
template <int R, int C>
[[gnu::always_inline]] inline bool step_if_usual(Rows& rows, int floor) {
  if constexpr (R + C <= kMaxWords + 1) step_down_to<R, C>(rows, floor);
  return R + C <= kMaxWords + 1;
}

template <int... I>
[[gnu::always_inline]] inline void step_on_words(int r, int c, Rows& rows, int floor,
                                                 std::integer_sequence<int, I...> /*sizes*/) {
  const int size = kMaxWords * (r - 1) + c - 1;
  if (((size == I && step_if_usual<I / kMaxWords + 1, I % kMaxWords + 1>(rows, floor)) || ...)) return;
  step_down_to<kMaxWords, kMaxWords>(rows, floor);
}

inline void align(const Element& a, int degree, Words& aligned) {
  const int top = degree / 64;
  for (int i = 0; i <= top; ++i) aligned[i] = funnel_up(a.words[top - i], i < top ? a.words[top - i - 1] : 0, ~degree);
}

inline Element unalign(const Words& aligned, int degree) {
  const int top = degree / 64;
  Element a;
  for (int i = 0; i <= top; ++i) a.words[top - i] = funnel_down(i > 0 ? aligned[i - 1] : 0, aligned[i], ~degree);
  return a;
}

// Shifts by a variable count cost a third as much with BMI2.
#ifdef __x86_64__
[[gnu::target_clones("default", "arch=x86-64-v3")]]
#endif
Element run_euclid(const Element& a, const Element& f) {
  const int m = f.degree();
  Rows rows{.b = {std::uint64_t{1} << 63}, .u_degree = m, .v_degree = m};
  align(a, m, rows.u);
  align(f, m, rows.v);
  while (true) {
    for (; rows.u[0] == 0; rows.u_degree -= 64) {
      if (rows.u_degree < 64) return {};
      // NOLINTBEGIN(modernize-use-ranges): those are C++23's.
      std::shift_left(rows.u.begin(), rows.u.end(), 1);
      std::shift_right(rows.c.begin(), rows.c.end(), 1);
      // NOLINTEND(modernize-use-ranges)
      rows.u.back() = rows.c.front() = 0;
    }
    const int lowest = std::min(rows.u_degree - std::countl_zero(rows.u[0]), rows.v_degree);
    if (lowest == 0) return unalign(rows.b, m - rows.v_degree);
    const int top = std::max(rows.u_degree, rows.v_degree) / 64;
    // The steps stop where the remainders can drop a word, or where the cofactors need another.
    const int cofactor_top = (m - lowest) / 64;
    const int floor = std::max({std::min(64 * top, lowest), m - 64 * cofactor_top - 63, 1});
    step_on_words(top + 1, cofactor_top + 1, rows, floor, std::make_integer_sequence<int, kMaxWords * kMaxWords>{});
  }
}

}  // namespace

Element euclid_inverse(const Element& a, const Element& f) { return run_euclid(a, f); }

}  // namespace ecc2k
