#include "common/replay.hpp"

#include <array>

#include "common/error.hpp"

namespace ecc2k {
namespace {

constexpr std::uint64_t kMonitorInterval = 1 << 14;

/// The product of (1 + λ^j) over a walk's steps, given how often it took each j.
Integer multiplier(const Instance& instance, const std::array<std::uint64_t, kJumps>& counts) {
  Integer mu = 1;
  for (int i = 0; i < kJumps; ++i) {
    const Integer factor = 1 + power_modulo(instance.lambda, kShortestJump + i, instance.order);
    mu = multiply_modulo(mu, power_modulo(factor, counts[i], instance.order), instance.order);
  }
  return mu;
}

/// The scalar ±λ^i with p = ±σ^i(q), if the two share an orbit.
std::optional<Integer> relate(const Instance& instance, const Point& p, Point q) {
  for (int i = 0; i < instance.m(); ++i, q = instance.curve.frobenius(q, 1)) {
    if (p.x == q.x) return (p.y == q.y ? 1 : -1) * power_modulo(instance.lambda, i, instance.order);
  }
  return std::nullopt;
}

Resolution solved(const Instance& instance, const Integer& k) {
  const Integer reduced = modulo(k, instance.order);
  if (!instance.is_logarithm(reduced)) {
    throw Error(ExitCode::kCheckFailed, "a collision gave a k with [k]P != Q; this machine's arithmetic is faulty");
  }
  return {Outcome::kSolved, reduced};
}

}  // namespace

std::optional<Replay> replay(const Campaign& campaign, Seed seed, const ReplayMonitor& monitor) {
  std::array<std::uint64_t, kJumps> counts{};
  Walk walk{seed, 0, campaign.start(seed)};
  while (!walk.point.infinite) {
    const int weight = campaign.weight(walk.point);
    if (weight <= campaign.cutoff()) break;
    if (walk.steps == campaign.max_steps()) return std::nullopt;
    const int j = Campaign::jump(weight);
    ++counts[j - kShortestJump];
    walk.point = campaign.step(walk.point, j);
    if (++walk.steps % kMonitorInterval == 0 && monitor) monitor(walk.steps);
  }
  return Replay{campaign.report(walk), walk.point, campaign.alpha(seed), multiplier(campaign.instance(), counts)};
}

std::string to_string(Outcome outcome) {
  switch (outcome) {
    case Outcome::kSolved:
      return "solved";
    case Outcome::kNoCollision:
      return "no collision";
    case Outcome::kFalseMatch:
      return "false match";
    case Outcome::kFruitless:
      return "fruitless";
    case Outcome::kInvalid:
      break;
  }
  return "invalid";
}

Resolution resolve(const Campaign& campaign, const std::optional<Replay>& first, const std::optional<Replay>& second) {
  const Instance& instance = campaign.instance();
  if (first && first->point.infinite) return solved(instance, -first->alpha);
  if (second && second->point.infinite) return solved(instance, -second->alpha);
  if (!first || !second) return {Outcome::kInvalid};
  if (first->report.hash != second->report.hash) return {Outcome::kNoCollision};
  const std::optional<Integer> symmetry = relate(instance, first->point, second->point);
  if (!symmetry) return {Outcome::kFalseMatch};

  // μ(α + k) = ν(α′ + k), where ν = ±λ^i μ′.
  const Integer& n = instance.order;
  const Integer nu = multiply_modulo(*symmetry, second->mu, n);
  const Integer difference = modulo(first->mu - nu, n);
  if (difference == 0) return {Outcome::kFruitless};
  const Integer numerator = multiply_modulo(nu, second->alpha, n) - multiply_modulo(first->mu, first->alpha, n);
  return solved(instance, multiply_modulo(numerator, invert_modulo(difference, n), n));
}

}  // namespace ecc2k
