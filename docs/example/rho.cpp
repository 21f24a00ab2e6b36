// Finds the logarithm of a small instance with the reference arithmetic, one walk at a time.
#include <iostream>
#include <unordered_map>

#include "common/error.hpp"
#include "common/instance_file.hpp"
#include "common/replay.hpp"

namespace {

ecc2k::Integer find_logarithm(const ecc2k::Campaign& campaign) {
  std::unordered_map<std::uint64_t, ecc2k::Replay> by_hash;
  for (ecc2k::Seed seed = 0;; ++seed) {
    const std::optional<ecc2k::Replay> walk = ecc2k::replay(campaign, seed);
    if (!walk) continue;
    const auto [earlier, is_new] = by_hash.emplace(walk->report.hash, *walk);
    if (is_new) continue;
    if (const auto k = ecc2k::resolve(campaign, earlier->second, walk).k) return *k;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ecc2k::Campaign campaign(ecc2k::load_instance(argc > 1 ? argv[1] : "practice-39"));
    const ecc2k::Integer k = find_logarithm(campaign);
    std::cout << "k = " << ecc2k::to_hex(k) << '\n';
  } catch (const ecc2k::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.code());
  }
}
