// A short run of each fuzz target, on the same mutants every time. ECC2K_FUZZ_SCALE=N makes it N times as long.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "common/files.hpp"
#include "common/instance_file.hpp"
#include "host/daemon/records.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k::fuzz {
namespace {

using namespace std::string_view_literals;

/// The edges of binary and decimal numbers, and what JSON and instance files treat specially.
constexpr std::array kTokens{"\0\0\0\0"sv,
                             "\xff\xff\xff\xff"sv,
                             "\x7f\xff\xff\xff"sv,
                             "\x80\0\0\0\0\0\0\0"sv,
                             "\xff\xff\xff\xff\xff\xff\xff\xff"sv,
                             "0"sv,
                             "-1"sv,
                             "65537"sv,
                             "1e999"sv,
                             "9007199254740993"sv,
                             "18446744073709551616"sv,
                             R"(\ud800)"sv,
                             R"(\u0000)"sv,
                             "\""sv,
                             "\\"sv,
                             "null"sv,
                             "[[[["sv,
                             "{}"sv,
                             "x^"sv,
                             "\n"sv};

class Mutator {
 public:
  explicit Mutator(std::vector<Bytes> corpus) : corpus_(std::move(corpus)) {}

  Bytes next() {
    Bytes bytes = corpus_[below(corpus_.size())];
    do {
      mutate(bytes);
    } while (below(2) == 0);
    return bytes;
  }

  /// What a parser accepts is mutated further, so that changes add up.
  void keep(const Bytes& bytes) {
    if (corpus_.size() < 256 && below(8) == 0) corpus_.push_back(bytes);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  void mutate(Bytes& bytes) {
    if (bytes.empty()) return;
    const std::size_t at = below(bytes.size());
    const auto replace = [&](std::size_t count, ByteView with) {
      const auto first = bytes.begin() + static_cast<std::ptrdiff_t>(at);
      const auto last = first + static_cast<std::ptrdiff_t>(std::min(count, bytes.size() - at));
      bytes.insert(bytes.erase(first, last), with.begin(), with.end());
    };
    const ByteView token = as_bytes(kTokens[below(kTokens.size())]);
    const ByteView other = corpus_[below(corpus_.size())];
    const ByteView tail = other.subspan(below(other.size()));
    switch (below(9)) {
      case 0:
        bytes[at] ^= 1 << below(8);
        break;
      case 1:
        bytes[at] += below(2) == 0 ? 1 : 255;
        break;
      case 2:
        bytes[at] = '0' + below(10);
        break;
      case 3:
        replace(token.size(), token);
        break;
      case 4:
        replace(below(2), token);
        break;
      case 5:
        replace(1 + below(32), {});
        break;
      case 6:
        replace(0, tail.first(std::min(tail.size(), 1 + below(256))));
        break;
      case 7:
        replace(bytes.size(), tail);
        break;
      default:
        bytes.resize(at);
    }
  }

  std::vector<Bytes> corpus_;
  std::mt19937_64 random_{130};
};

void run(bool (*target)(ByteView), const std::vector<Bytes>& corpus, std::size_t mutants) {
  for (const Bytes& bytes : corpus) ASSERT_TRUE(target(bytes)) << to_hex(bytes);
  if (const char* scale = std::getenv("ECC2K_FUZZ_SCALE")) mutants *= std::stoul(scale);
  Mutator mutator(corpus);
  std::size_t accepted = 0;
  for (std::size_t i = 0; i < mutants; ++i) {
    const Bytes mutant = mutator.next();
    bool taken = false;
    ASSERT_NO_THROW(taken = target(mutant)) << "mutant " << i << ": " << to_hex(mutant);
    if (taken) mutator.keep(mutant);
    accepted += taken ? 1 : 0;
  }
  // Or the mutants are not getting behind the checksums, or the parsers check nothing.
  EXPECT_GT(accepted, mutants / 50);
  EXPECT_LT(accepted, mutants / 2);
}

Bytes sample(const std::string& name) { return read_file(vectors::path("formats/" + name + "-1.bin"), 1 << 16); }

Bytes from_text(const std::string& text) { return {text.begin(), text.end()}; }

Campaign small_campaign() { return Campaign(load_instance("practice-21")); }

TEST(Fuzz, Batch) {
  using namespace protocol;
  const Campaign campaign = small_campaign();
  const Digest& fingerprint = campaign.fingerprint();
  const Origin origin{"worker", "device", "build"};
  run(fuzz_batch,
      {sample("batch"), Batch{fingerprint, origin, {}}.encode(),
       from_text(LeaseRequest{fingerprint, origin, 4096}.encode()),
       from_text(Claim{fingerprint, "worker", 12, 0x5be0cd19137e2179}.encode()), from_text(Lease{{0, 4095}}.encode()),
       from_text(Verdict{true}.encode()), from_text(Receipt{3, 2, 1, Integer(7)}.encode()),
       from_text(CampaignOffer{campaign, {}}.encode())},
      2500);
}

TEST(Fuzz, Checkpoint) {
  const Campaign campaign = small_campaign();
  const std::vector<Walk> walks{{1, 0, campaign.start(1)}, {2, 0, campaign.start(2)}};
  const Checkpoint checkpoint{campaign.fingerprint(), 1, {{}, WalkList(campaign.instance().m(), walks)}};
  const ExportedLease lease{protocol::CampaignOffer{campaign, {}}.encode(), {{0, 9}}};
  run(fuzz_checkpoint, {sample("checkpoint"), sample("ledger"), sample("lease"), checkpoint.encode(), lease.encode()},
      10000);
}

TEST(Fuzz, Import) { run(fuzz_import, {sample("export")}, 600); }

TEST(Fuzz, Instance) {
  const std::string clean = format_instance(load_instance("practice-21"));
  const std::string pasted = "Title\nm = 23\nf = t²³ +\nt5 + 1\na =\n0\nb:=1\n7\nh = 4\nn = 1ﬀ\naed\nU_x = 5\n" +
                             clean.substr(clean.find("P_x"));
  Bytes utf16{0xff, 0xfe};
  for (const char c : clean) utf16.insert(utf16.end(), {static_cast<std::uint8_t>(c), 0});
  run(fuzz_instance,
      {from_text(clean), utf16, from_text(pasted),
       from_text("m = 4\nf = z⁴ + z + 1\na = 8\nb = 9\nh = 2\nn = B\nP_x = 8\nP_y = 1\n")},
      4000);
}

}  // namespace
}  // namespace ecc2k::fuzz
