#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <format>
#include <functional>
#include <thread>

#include "server/postgres/cluster.hpp"
#include "server/store/candidates.hpp"
#include "server/store/inbox.hpp"
#include "server/store/leases.hpp"
#include "server/store/store.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k::server {

/// Seeds 5 and 2a collide, and give kRiggedK. It has 4,096 shards.
inline Wish rigged_130() { return {vectors::instance("rigged-130"), 50}; }
inline const Integer kRiggedK("AFCA03CD3423DE22E1445A7509B6D4C8", 16);

/// Seeds a5a and d40 collide fruitlessly. It has one shard.
inline Wish practice_21() { return {vectors::instance("practice-21"), 6}; }
inline const Integer kPractice21K("19D8A0", 16);

/// Runs `work(0)` to `work(threads − 1)` at once.
inline void in_parallel(int threads, const std::function<void(int)>& work) {
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (int i = 0; i < threads; ++i) running.emplace_back(work, i);
}

/// Copies an empty cluster into `data_directory`, to spare an initdb. The first test to come makes it.
inline std::filesystem::path with_empty_cluster(const std::filesystem::path& data_directory) {
  namespace fs = std::filesystem;
  const fs::path original = ECC2K_EMPTY_CLUSTER;
  if (!fs::exists(original)) {
    const fs::path draft = std::format("{}.{}", original.string(), ::getpid());
    fs::create_directory(draft);
    {
      const Cluster created(draft);
    }
    std::error_code overtaken;
    fs::rename(draft, original, overtaken);
    fs::remove_all(draft);
  }
  fs::copy(original, data_directory, fs::copy_options::recursive);
  return data_directory;
}

/// Gives each test an empty PostgreSQL of its own.
class DatabaseTest : public testing::Test {
 protected:
  void open(const Wish& wish) {
    store.emplace(Store::open(database, wish));
    contributor = new_contributor("first");
  }

  ContributorId new_contributor(const std::string& text) {
    return database.transact([&](Transaction& sql) {
      add_token(sql, text, text);
      return find_contributor(sql, text).value();
    });
  }

  std::optional<SeedRange> lease(std::uint32_t seeds) {
    return database.transact([&](Transaction& sql) { return grant_lease(sql, contributor, origin, seeds); });
  }

  /// Accepted, duplicates, rejected.
  using Counts = std::array<std::uint32_t, 3>;
  Counts accept(const std::vector<Report>& reports) {
    const protocol::Receipt receipt = database.transact([&](Transaction& sql) {
      return accept_reports(sql, contributor, origin, reports, store->campaign.max_steps());
    });
    return {receipt.accepted, receipt.duplicates, receipt.rejected};
  }

  Report true_report(Seed seed) const { return replay(store->campaign, seed).value().report; }

  void execute(const std::string& statement) {
    database.transact([&](Transaction& sql) { sql.query(statement); });
  }
  std::string select(const std::string& what) {
    return database.transact([&](Transaction& sql) { return sql.value("SELECT " + what).text(); });
  }

  TemporaryDirectory scratch;
  Cluster cluster{with_empty_cluster(scratch.path())};
  Database database{cluster.connection()};
  std::optional<Store> store;
  ContributorId contributor = 0;
  protocol::Origin origin{"w", "d", "b"};
};

/// One step each, and hashes that differ and are spread over the shards.
inline std::vector<Report> made_up_reports(Seed first, std::size_t count) {
  std::vector<Report> reports;
  reports.reserve(count);
  for (Seed seed = first; seed < first + count; ++seed) reports.push_back({seed, (seed + 1) * 0x9e3779b97f4a7c15, 1});
  return reports;
}

}  // namespace ecc2k::server
