#include "host/cpu/multiplier.hpp"

#include <chrono>
#include <random>
#include <set>

#include "host/cpu/vector_step.hpp"

namespace ecc2k::cpu {
namespace {

/// Notes the pairs of factors, since one instruction gives both halves of a product.
struct CountingOps {
  using Limb = std::uint64_t;
  static inline thread_local std::set<std::pair<Limb, Limb>> factors;

  static Limb broadcast(std::uint64_t k) { return k; }
  static Limb narrow(Limb a) { return a; }
  static Limb low(Limb a, Limb b, Limb c) { return high(a, b, c) * 3; }
  static Limb high(Limb a, Limb b, Limb c) {
    factors.emplace(a, b);
    return std::mt19937_64(a * 3 + b)() ^ c;
  }
  static constexpr bool prefers_shifts(fast::Scaling s) { return s.terms <= 3; }
};

template <int M>
int count_products() {
  using Element = fast::Packed<M, CountingOps>;
  const auto count = [](auto operation) {
    CountingOps::factors.clear();
    operation(Element{{0x9e3779b97f4a7c15}} * Element{{0xbf58476d1ce4e5b9}});
    return static_cast<int>(CountingOps::factors.size());
  };
  const int first = count([](const Element&) {});
  return 5 * (count([](const Element& a) { return a * (a + Element{{6}}); }) - first) +
         count([](const Element& a) { return square(a); }) - first;
}

}  // namespace

std::optional<double> bare_products_per_second(const InstructionSet& set, double seconds) {
  const auto stream = set.routines(kDegrees[0]).bare_products;
  if (stream == nullptr) return std::nullopt;
  const auto began = std::chrono::steady_clock::now();
  double products = 0;
  std::chrono::duration<double> elapsed{};
  do {
    products += static_cast<double>(stream());
    elapsed = std::chrono::steady_clock::now() - began;
  } while (elapsed.count() < seconds);
  return products / elapsed.count();
}

std::optional<int> products_per_iteration(const InstructionSet& set, int m) {
  std::optional<int> products;
  if (set.name == "portable") return products;
  fast::for_each_index<std::size(kDegrees)>([&](auto i) {
    if (m == kDegrees[i]) products = count_products<kDegrees[i]>();
  });
  return products;
}

}  // namespace ecc2k::cpu
