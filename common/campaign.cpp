#include "common/campaign.hpp"

#include <format>

#include "common/error.hpp"
#include "common/log.hpp"
#include "common/statistics.hpp"
#include "common/walkable.hpp"

namespace ecc2k {
namespace {

const Field& walkable_field(const Instance& instance) {
  if (NormalBasis::exists(instance.m())) return instance.curve.field();
  throw Error(ExitCode::kBadInput,
              std::format("{}: the instance is valid, but no engine can walk it. GF(2^{}) is unsupported: it has no "
                          "type-II normal basis. The fast engines walk m = {}, and --engine reference walks m = {}",
                          instance.name, instance.m(), list_degrees(kFastDegrees), list_degrees(walkable_degrees())));
}

}  // namespace

Campaign::Campaign(Instance instance, std::optional<int> cutoff, std::optional<std::uint64_t> max_steps)
    : instance_(std::move(instance)),
      basis_(walkable_field(instance_)),
      cutoff_(cutoff ? *cutoff : default_cutoff(instance_)),
      max_steps_(max_steps.value_or(default_max_steps(instance_, cutoff_))),
      mean_walk_length_(1 / distinguished_share(instance_, cutoff_)) {
  if (max_steps_ > kLargestStepLimit) throw Error(ExitCode::kBadInput, "the step limit cannot pass 2^62");
  ByteWriter out;
  out.raw(as_bytes("ecc2k campaign")).integer(kWalkVersion).raw(instance_.fingerprint());
  fingerprint_ = sha256(out.integer(static_cast<std::uint16_t>(cutoff_)).integer(max_steps_).bytes());
}

void Campaign::require_searchable() const {
  // The share p counts x = 0, but that point has order 2.
  if (instance_.a() == 0 && cutoff_ < 2) {
    throw Error(ExitCode::kBadInput, std::format("cutoff {} is impossible on {}: no multiple of P has so low a weight",
                                                 cutoff_, instance_.name));
  }
  if (mean_walk_length_ > expected_iterations(instance_)) {
    log::warn("At cutoff {} most walks fall into a cycle before they end; the default is {}", cutoff_,
              default_cutoff(instance_));
  }
}

Integer Campaign::alpha(Seed seed) const {
  const Expansion c = expand(seed);
  Integer sum = 0;
  for (int i = 127; i >= 0; --i) {
    sum = multiply_modulo(sum, instance_.lambda, instance_.order);
    sum += c[i / 8] >> (i % 8) & 1;
  }
  return modulo(sum, instance_.order);
}

Point Campaign::start(Seed seed) const {
  return instance_.curve.add(instance_.target, instance_.curve.multiply(alpha(seed), instance_.base));
}

Point Campaign::step(const Point& p, int j) const { return instance_.curve.add(p, instance_.curve.frobenius(p, j)); }

std::uint64_t Campaign::hash(const Point& p) const {
  ByteWriter message;
  message.raw(as_bytes("ecc2k point")).number(basis_.least_conjugate(p.x).words, instance_.m());
  const Digest digest = sha256(message.bytes());
  return ByteReader(digest).integer<std::uint64_t>();
}

Report Campaign::report(const Walk& walk) const {
  const auto require = [&](bool holds, const char* otherwise) {
    if (holds) return;
    throw Error(ExitCode::kCheckFailed,
                std::format("the walk from seed {:x} {}; the device or its engine is faulty", walk.seed, otherwise));
  };
  if (walk.point.infinite) {
    require(start(walk.seed).infinite, "was said to start at infinity, and does not");
    return Report::at_infinity(walk.seed);
  }
  require(instance_.curve.contains(walk.point), "ended off the curve");
  const int w = weight(walk.point);
  require(w <= cutoff_, "ended on a point that is not distinguished");
  require(w > 0 && w % 2 == instance_.a(), "ended outside the subgroup");
  require(walk.steps <= max_steps_, "passed the step limit");
  return {walk.seed, hash(walk.point), walk.steps};
}

}  // namespace ecc2k
