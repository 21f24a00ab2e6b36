// The forms of López-Dahab arithmetic that do not ship. They take no special case but infinity.
#pragma once

#include <NTL/GF2E.h>

#include <atomic>
#include <thread>

#include "common/lopez_dahab.hpp"
#include "tests/benchmarks/libraries.hpp"

namespace ecc2k::bench {

using lopez_dahab::Projective;

/// The textbook's order, in which most products wait for the one before.
struct InSequence {
  const Curve& curve;

  Projective twice(const Projective& p) const {
    const Field& f = curve.field();
    const Element zz = f.square(p.z);
    const Element bz4 = curve.times_b(f.square(zz));
    const Element xx = f.square(p.x);
    const Element z = f.multiply(xx, zz);
    const Element first = f.multiply(bz4, z);
    const Element x = f.square(xx) + bz4;
    return {x, first + f.multiply(x, curve.times_a(z) + f.square(p.y) + bz4), z};
  }

  Projective add(const Projective& p, const Point& q) const {
    if (p.z.is_zero()) return lopez_dahab::lift(q);
    const Field& f = curve.field();
    const Element rise = f.multiply(q.y, f.square(p.z)) + p.y;
    const Element dx = f.multiply(q.x, p.z) + p.x;
    const Element run = f.multiply(dx, p.z);
    const Element dx2_run = f.multiply(f.square(dx), run);
    const Element slope_z = f.multiply(rise, run);
    const Element z = f.square(run);
    const Element x = curve.times_a(z) + f.square(rise) + slope_z + dx2_run;
    const Element first = f.multiply(slope_z + z, x + f.multiply(q.x, z));
    return {x, first + f.multiply(q.x + q.y, f.square(z)), z};
  }
};

/// A second thread that waits for a strand by spinning, which is the quickest hand-over that there is.
class Partner {
 public:
  Partner() = default;
  Partner(const Partner&) = delete;
  Partner& operator=(const Partner&) = delete;
  ~Partner() { state_ = State::kEnded; }

  template <class Theirs, class Ours>
  void both(const Theirs& theirs, const Ours& ours) {
    strand_ = &theirs;
    call_ = [](const void* strand) { (*static_cast<const Theirs*>(strand))(); };
    state_.store(State::kBusy, std::memory_order_release);
    ours();
    await_change(State::kBusy);
  }

 private:
  enum class State { kIdle, kBusy, kEnded };

  State await_change(State from) const {
    for (int spins = 1;; ++spins) {
      if (const State now = state_.load(std::memory_order_acquire); now != from) return now;
      // The other thread may be waiting for this one's core.
      if (spins % 4096 == 0) std::this_thread::yield();
    }
  }

  void serve() {
    while (await_change(State::kIdle) == State::kBusy) {
      call_(strand_);
      state_.store(State::kIdle, std::memory_order_release);
    }
  }

  const void* strand_ = nullptr;
  void (*call_)(const void*) = nullptr;
  std::atomic<State> state_ = State::kIdle;
  std::jthread thread_{[this] { serve(); }};
};

/// Two strands on two threads, with one hand-over for each doubling or addition.
struct OnThreads {
  const Curve& curve;
  Partner partner{};

  Projective twice(const Projective& p) {
    const Field& f = curve.field();
    const Element xx = f.square(p.x);
    const Element zz = f.square(p.z);
    const Element bz4 = curve.times_b(f.square(zz));
    const Element z = f.multiply(xx, zz);
    Element x, first, second;
    partner.both([&] { first = f.multiply(bz4, z); },
                 [&] {
                   x = f.square(xx) + bz4;
                   second = f.multiply(x, curve.times_a(z) + f.square(p.y) + bz4);
                 });
    return {x, first + second, z};
  }

  Projective add(const Projective& p, const Point& q) {
    if (p.z.is_zero()) return lopez_dahab::lift(q);
    const Field& f = curve.field();
    const Element rise = f.multiply(q.y, f.square(p.z)) + p.y;
    const Element dx = f.multiply(q.x, p.z) + p.x;
    const Element run = f.multiply(dx, p.z);
    const Element z = f.square(run);
    Element x, slope_z, qx_z, last;
    partner.both(
        [&] {
          qx_z = f.multiply(q.x, z);
          last = f.multiply(q.x + q.y, f.square(z));
        },
        [&] {
          slope_z = f.multiply(rise, run);
          x = f.square(rise) + slope_z + f.multiply(f.square(dx), run) + curve.times_a(z);
        });
    return {x, f.multiply(slope_z + z, x + qx_z) + last, z};
  }
};

/// NTL has no curves, so these are the same formulas on its field. They work in place, which allocates nothing.
class OnNtl {
 public:
  struct Triple {
    NTL::GF2E x, y, z;
  };

  explicit OnNtl(const Curve& curve) : field_(to_ntl(curve.field().modulus())), a_(of(curve.a())), b_(of(curve.b())) {}

  static NTL::GF2E of(const Element& e) { return NTL::conv<NTL::GF2E>(to_ntl(e)); }
  static Triple of(const Projective& p) { return {of(p.x), of(p.y), of(p.z)}; }

  void twice(Triple& p) {
    sqr(s_, p.z);
    sqr(p.x, p.x);
    mul(p.z, p.x, s_);
    sqr(s_, s_);
    if (IsOne(b_) == 0) s_ *= b_;
    sqr(p.x, p.x);
    p.x += s_;
    sqr(p.y, p.y);
    p.y += s_;
    add_times_a(p.y, p.z);
    p.y *= p.x;
    s_ *= p.z;
    p.y += s_;
  }

  /// q.z must be 1.
  void add(Triple& p, const Triple& q) {
    if (IsZero(p.z) != 0) {
      p = q;
      return;
    }
    sqr(s_, p.z);
    s_ *= q.y;
    p.y += s_;  // the rise
    mul(s_, q.x, p.z);
    p.x += s_;
    mul(t_, p.x, p.z);  // the run
    sqr(p.z, t_);
    sqr(p.x, p.x);
    p.x *= t_;
    t_ *= p.y;
    sqr(s_, p.y);
    p.x += s_;
    p.x += t_;
    add_times_a(p.x, p.z);
    t_ += p.z;
    mul(p.y, q.x, p.z);
    p.y += p.x;
    p.y *= t_;
    sqr(s_, p.z);
    NTL::add(t_, q.x, q.y);
    s_ *= t_;
    p.y += s_;
  }

  static void make_affine(Triple& p) {
    inv(p.z, p.z);
    p.x *= p.z;
    p.y *= sqr(p.z);
    p.z = 1;
  }

 private:
  void add_times_a(NTL::GF2E& sum, const NTL::GF2E& e) {
    if (IsOne(a_) != 0) {
      sum += e;
    } else if (IsZero(a_) == 0) {
      sum += a_ * e;
    }
  }

  NTL::GF2EPush field_;
  NTL::GF2E a_, b_, s_, t_;
};

}  // namespace ecc2k::bench
