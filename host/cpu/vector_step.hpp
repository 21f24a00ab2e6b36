// The hybrid step on vector registers: linear maps in bit planes, and products with limbs sliced across lanes.
// It keeps the rule of machine.hpp.
#pragma once

#include <iterator>

#include "common/fast/planes.hpp"
#include "host/cpu/basis_change.hpp"
#include "host/cpu/bundle.hpp"
#include "host/cpu/part.hpp"
#include "host/cpu/product_count.hpp"
#include "host/cpu/time_stamp.hpp"
#include "host/cpu/vector_field.hpp"

namespace ecc2k::cpu {

/// The functions of Routines.
template <int M, class Machine, class Probe>
class VectorStep {
 public:
  static void differences(Bundle* bundles, std::size_t count, std::uint32_t cutoff, Probe probe) {
    for (Bundle* first = bundles; first != bundles + count; first += Planes::kSlots / kBundleSlots) {
      NormalPlanes coordinate;
      Planes::template load<element_bits(M)>(first, &Bundle::x, coordinate, probe);
      const auto hamming_timer = probe.start(Operation::kHamming, Planes::kSlots);
      const fast::Weight<Ops> weight = fast::weight(coordinate);
      hamming_timer.stop(weight);
      const auto below_timer = probe.start(Operation::kBelow, Planes::kSlots);
      Planes::store_moving(first, fast::above(weight, cutoff));
      below_timer.stop();
      store_difference(first, &Bundle::d, coordinate, weight, probe);
      Planes::template load<element_bits(M)>(first, &Bundle::y, coordinate, probe);
      store_difference(first, &Bundle::e, coordinate, weight, probe);
    }
  }

  static void add(Bundle* bundles, std::size_t count, const std::uint64_t* a_limbs, Probe probe) {
    const std::size_t parts = count * Slots::kPerBundle;
    Element a;
    for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) a.limb[i] = Ops::broadcast(a_limbs[i]);

    // Montgomery's trick, with the numerators folded in: e_i becomes e_i · d_0 ··· d_(i-1).
    const auto forward_timer = probe.start(Operation::kForwardPass, count * kBundleSlots);
    Element product = load(Slots(bundles, 0), &Bundle::d);
    for (std::size_t i = 1; i < parts; ++i) {
      const Slots part(bundles, i);
      const Element next = product * load(part, &Bundle::d);
      part.store(&Bundle::e, product * load(part, &Bundle::e));
      product = next;
    }
    forward_timer.stop(product);

    const auto inversion_timer = probe.start(Operation::kInversion, Slots::kLanes);
    Element inverse = fast::invert(product, [](int link, Element r) {
      for (int i = 0; i < fast::chain_shift(M, link); ++i) r = square(r);
      return r;
    });
    inversion_timer.stop(inverse);

    const auto backward_timer = probe.start(Operation::kBackwardPass, count * kBundleSlots);
    for (std::size_t i = parts; i-- > 0;) {
      const Slots part(bundles, i);
      const Element d = load(part, &Bundle::d);
      const Element slope = inverse * load(part, &Bundle::e);
      inverse = inverse * d;
      // x' = λ² + λ + d + a, and y' = λ (x + x') + x' + y.
      const Element dx = square(slope) + slope + d + a + load(part, &Bundle::x);
      part.move(&Bundle::x, dx);
      part.move(&Bundle::y, slope * dx + load(part, &Bundle::x));
      part.count_move();
    }
    backward_timer.stop();
  }

  static void reduce(Bundle* bundles, std::size_t count) {
    if constexpr (element_bits(M) > M + 1) {
      for (std::size_t i = 0; i < count * Slots::kPerBundle; ++i) {
        const Slots part(bundles, i);
        part.store(&Bundle::x, reduced(load(part, &Bundle::x)));
        part.store(&Bundle::y, reduced(load(part, &Bundle::y)));
      }
    }
  }

 private:
  using Operation = fast::Operation;
  using Ops = VectorOps<Machine>;
  using Slots = Part<Machine>;
  using Element = VectorElement<M, Machine>;
  using Planes = BasisChange<M, Machine>;
  using NormalPlanes = typename Planes::NormalPlanes;

  static ECC2K_INLINE Element load(const Slots& part, Member member) { return part.template load<M>(member); }

  /// One copy serves both x and y, which keeps the step within the processor's cache of decoded instructions.
  [[gnu::noinline]] static void store_difference(Bundle* bundles, Member member, const NormalPlanes& coordinate,
                                                 const fast::Weight<Ops>& weight, Probe probe) {
    const auto timer = probe.start(Operation::kSqseq, Planes::kSlots);
    const NormalPlanes sum = fast::add_frobenius(coordinate, weight);
    timer.stop(sum);
    Planes::store(bundles, member, sum, probe);
  }
};

#ifdef __x86_64__
template <class Machine>
void probed_step(Bundle* bundles, std::size_t count, std::uint32_t cutoff, const std::uint64_t* a,
                 fast::Operations watched, fast::Tally& tally) {
  using Probe = fast::Probe<TimeStampCounter<Machine>>;
  using Step = VectorStep<fast::kProbedDegree, Machine, Probe>;
  const Probe probe{watched, &tally};
  probe.start(fast::Operation::kNothing, 0).stop();
  const auto timer = probe.start(fast::Operation::kIteration, count * kBundleSlots);
  Step::differences(bundles, count, cutoff, probe);
  Step::add(bundles, count, a, probe);
  timer.stop();
}
#endif

template <class Machine>
Routines routines_for(int m) {
  Routines routines{};
  fast::for_each_index<std::size(kDegrees)>([&](auto i) {
    using Step = VectorStep<kDegrees[i], Machine, fast::NoProbe>;
    if (m != kDegrees[i]) return;
    routines = {Step::differences, Step::add, Step::reduce};
    routines.products_per_iteration = ProductCount<Machine>::template per_iteration<kDegrees[i]>();
  });
#ifdef __x86_64__
  if (m == fast::kProbedDegree) routines.probed_step = probed_step<Machine>;
#endif
  return routines;
}

}  // namespace ecc2k::cpu
