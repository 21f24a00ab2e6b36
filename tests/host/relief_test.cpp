#include "host/cpu/relief.hpp"

#include <gtest/gtest.h>

#include <future>
#include <thread>

namespace ecc2k::cpu {
namespace {

void count_step(std::span<Bundle> bundles) {
  EXPECT_EQ(bundles.size() % kGroupBundles, 0);
  EXPECT_FALSE(bundles.empty());
  for (Bundle& bundle : bundles) ++bundle.taken[0];
}

void expect_steps(std::span<const Bundle> bundles, std::uint64_t steps) {
  for (const Bundle& bundle : bundles) ASSERT_EQ(bundle.taken[0], steps);
}

TEST(Relief, AThreadThatIsThroughTakesWalksOffASlowOne) {
  constexpr std::uint32_t kSteps = 2000;
  std::vector<Bundle> bundles(std::size_t{3} * kGroupBundles);
  const std::thread::id helper = std::this_thread::get_id();
  std::atomic<bool> begun = false;
  std::atomic<bool> helped = false;
  Relief relief([&](std::span<Bundle> part) {
    begun = true;
    begun.notify_one();
    if (std::this_thread::get_id() == helper) helped = true;
    if (!helped) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    count_step(part);
  });
  std::future<void> slow = std::async(std::launch::async, [&] {
    relief.work(bundles, kSteps);
    expect_steps(bundles, kSteps);
  });
  begun.wait(false);
  relief.work({}, 0);
  slow.get();
  EXPECT_TRUE(helped);
}

TEST(Relief, EveryThreadReturnsWithAllItsStepsTaken) {
  for (int launch = 0; launch < 50; ++launch) {
    Relief relief([](std::span<Bundle> part) {
      count_step(part);
      std::this_thread::yield();
    });
    std::vector<std::jthread> threads;
    for (const std::uint32_t groups : {4, 1, 3, 2, 4}) {
      threads.emplace_back([&relief, groups] {
        std::vector<Bundle> bundles(std::size_t{groups} * kGroupBundles);
        relief.work(bundles, 10 * groups);
        expect_steps(bundles, std::uint64_t{10} * groups);
      });
    }
  }
}

}  // namespace
}  // namespace ecc2k::cpu
