// The choice among candidates, on made-up cards with made-up rates and faults.
#include <gtest/gtest.h>

#include <fstream>

#include "host/daemon/background.hpp"
#include "host/tuning/tuner.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k::tuning {
namespace {

using Labels = std::vector<std::string>;

// In place of a rate.
constexpr double kWalksWrongly = -1;
constexpr double kCannotLaunch = -2;
constexpr double kHangs = -3;

const std::string kSampleBuild = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const Labels kLabels = {"hybrid with 8 warps", "hybrid with 4 warps", "bitsliced with 12 warps",
                        "bitsliced with 8 warps"};

std::string text_of(const std::filesystem::path& file) { return std::string(as_text(read_file(file, 1 << 16))); }

class Tuning : public testing::Test {
 protected:
  std::vector<EngineChoice> candidates() const {
    using enum kernels::GpuEngine;
    return {EngineChoice::on_gpu({card, kHybrid, {}, 8}), EngineChoice::on_gpu({card, kHybrid, {}, 4}),
            EngineChoice::on_gpu({card, kBitsliced, 7, 12}), EngineChoice::on_gpu({card, kBitsliced, 7, 8})};
  }
  std::vector<EngineChoice> bitsliced() const { return {candidates()[2], candidates()[3]}; }

  /// As in a new process. The rates are in the order of kLabels.
  Tuner make_tuner(std::vector<double> rates) const {
    const auto measure = [rates = std::move(rates), log = timed_](const EngineChoice& choice, double,
                                                                  const auto& give_up) {
      EXPECT_FALSE(choice.gpu()->batch);
      const double rate = rates.at(std::ranges::find(kLabels, Candidate::of(choice).label()) - kLabels.begin());
      ++*log;
      while (rate == kHangs && !give_up()) sleep_for_seconds(kPollSeconds);
      if (rate == kWalksWrongly) throw Error(ExitCode::kCheckFailed, "wrong walks");
      if (rate == kCannotLaunch) throw Error(ExitCode::kNoDevice, "no launch");
      return std::optional(rate);
    };
    Tuner tuner;
    tuner.options = {.cache_directory = directory, .build = build, .measure = measure};
    return tuner;
  }

  std::string choose(const std::vector<double>& rates, bool may_tune = true) const {
    return Candidate::of(make_tuner(rates).choose(candidates(), may_tune)).label();
  }
  std::filesystem::path tune(const std::vector<double>& rates) const {
    return make_tuner(rates).tune(candidates(), 1).value().file.value();
  }
  /// Since the last call.
  int timed() const { return timed_->exchange(0); }

  TemporaryDirectory folder;
  std::filesystem::path directory = folder.path() / "cache";
  std::string build = kSampleBuild;
  kernels::Device card{
      .name = "Made-up card", .uuid = "A", .architecture = 80, .multiprocessors = 108, .driver = 13000};

 private:
  std::shared_ptr<std::atomic<int>> timed_ = std::make_shared<std::atomic<int>>(0);
};

TEST_F(Tuning, OverrulesTheFloorsAndIsRemembered) {
  EXPECT_EQ(choose({10, 9, 20, 30}), kLabels[3]);
  EXPECT_EQ(timed(), 4);
  EXPECT_EQ(choose({99, 1, 1, 1}), kLabels[3]);
  EXPECT_EQ(choose({99, 1, 1, 1}, false), kLabels[3]);
  EXPECT_EQ(make_tuner({}).choose(candidates(), true).gpu()->batch, 7);
  EXPECT_EQ(timed(), 0);
}

TEST_F(Tuning, GivesATieToTheLikelierCandidate) {
  tune({98, 99.5, 100, 50});
  EXPECT_EQ(choose({}), kLabels[1]);
}

TEST_F(Tuning, IsSharedByTwinsButNotByOtherHardwareOrBuilds) {
  tune({1, 2, 3, 4});
  card.uuid = "B";
  card.index = 1;
  EXPECT_EQ(choose({}, false), kLabels[3]);
  const kernels::Device tuned = card;
  const std::function<void()> changes[] = {[&] { card.name = "Made up card"; },
                                           [&] { card.name = "Emulated " + card.name; },
                                           [&] { card.architecture = 86; },
                                           [&] { card.multiprocessors = 14; },
                                           [&] { card.driver = 13010; },
                                           [&] { build.front() = 'f'; },
                                           [&] { build.front() = '0', build.back() = '0'; }};
  for (const auto& change : changes) {
    change();
    EXPECT_EQ(choose({}, false), kLabels[0]);
    card = tuned;
  }
}

TEST_F(Tuning, OfOneEngineGivesItsGeometryAndLeavesTheRestToBeTimed) {
  make_tuner({0, 0, 5, 6}).tune(bitsliced(), 1);
  EXPECT_EQ(timed(), 2);
  EXPECT_EQ(Candidate::of(make_tuner({}).choose(bitsliced(), false)).label(), kLabels[3]);
  EXPECT_EQ(choose({}, false), kLabels[0]);
  EXPECT_FALSE(make_tuner({}).stored_winner(candidates()));
  EXPECT_EQ(choose({4, 3, 99, 1}), kLabels[3]);
  EXPECT_EQ(timed(), 2);
  EXPECT_TRUE(make_tuner({}).stored_winner(candidates()));
}

TEST_F(Tuning, ThatIsBriefPassesOverFailuresAndKeepsNone) {
  Tuner tuner = make_tuner({kWalksWrongly, kCannotLaunch, 2, 1});
  for (int twin = 0; twin < 2; ++twin) {
    EXPECT_EQ(Candidate::of(tuner.choose(candidates(), true)).label(), kLabels[2]);
    EXPECT_EQ(timed(), 4);
  }
  EXPECT_EQ(choose(std::vector(4, kWalksWrongly)), kLabels[0]);
  EXPECT_EQ(choose({1, 9, 2, 1}), kLabels[1]);
}

TEST_F(Tuning, ThatWasAskedForKeepsFailuresUnlessAllFail) {
  const Result stored = Result::decode(text_of(tune({kWalksWrongly, kCannotLaunch, 1, 2})));
  EXPECT_EQ(stored.trials[0], (Trial{{"hybrid", 8}, Verdict::kWrong, {}, "wrong walks"}));
  EXPECT_EQ(stored.trials[1], (Trial{{"hybrid", 4}, Verdict::kCannotRun, {}, "no launch"}));
  EXPECT_FALSE(make_tuner(std::vector(4, kCannotLaunch)).tune(candidates(), 1)->file);
  EXPECT_FALSE(make_tuner(std::vector(4, kWalksWrongly)).tune(candidates(), 1)->file);
  EXPECT_EQ(choose({9, 9, 9, 9}), kLabels[3]);
}

TEST_F(Tuning, OfOneEngineThatWalksWronglyTakesBackItsWin) {
  tune({1, 2, 3, 4});
  make_tuner(std::vector(4, kWalksWrongly)).tune(bitsliced(), 1);
  EXPECT_EQ(choose({}), kLabels[1]);
}

TEST_F(Tuning, ThatOnlyChecksGivesNoRatesAndStoresNothing) {
  const Result result = make_tuner({kWalksWrongly, 1, 2, 3}).check(candidates()).value();
  EXPECT_EQ(result.trials[0].verdict, Verdict::kWrong);
  EXPECT_EQ(result.trials[1], (Trial{{"hybrid", 4}}));
  EXPECT_EQ(choose({9, 1, 1, 1}), kLabels[0]);
}

TEST_F(Tuning, RulesOutEveryGeometryOfAnEngineThatWalksWrongly) {
  EXPECT_EQ(choose({99, kWalksWrongly, 1, 2}), kLabels[3]);
  tune({kWalksWrongly, 99, 2, 1});
  EXPECT_EQ(choose({}), kLabels[2]);
  tune({kCannotLaunch, 99, 2, 1});
  EXPECT_EQ(choose({}), kLabels[1]);
}

TEST_F(Tuning, EndsAtACandidateThatHangs) {
  Tuner tuner = make_tuner({kHangs, 1, 1, 1});
  tuner.options.patience_seconds = 0;
  const Result result = tuner.tune(candidates(), 0)->result;
  EXPECT_EQ(std::ranges::count(result.trials, Verdict::kCannotRun, &Trial::verdict), 4);
  EXPECT_TRUE(result.trials[0].problem.starts_with("it did not answer"));
}

TEST_F(Tuning, StopsWithoutWaitingForTheCardAndKeepsNothing) {
  Tuner tuner = make_tuner({1, 2, kHangs, 4});
  tuner.options.should_stop = [this, begun = 0]() mutable { return (begun += timed()) == 3; };
  EXPECT_EQ(Candidate::of(tuner.choose(candidates(), true)).label(), kLabels[0]);
  EXPECT_FALSE(tuner.tune(candidates(), 1));
  EXPECT_EQ(choose({}, false), kLabels[0]);
}

TEST_F(Tuning, ReplacesADamagedFile) {
  const std::filesystem::path file = tune({1, 2, 3, 4});
  const std::string sound = text_of(file);
  const auto with = [&](const std::string& old_text, const std::string& new_text) {
    return std::string(sound).replace(sound.find(old_text), old_text.size(), new_text);
  };
  for (const std::string& damaged :
       {std::string(), sound.substr(0, sound.size() / 2), std::string("[]"), std::string(30000, '['),
        std::string(1 << 17, ' '), with("passed", "fine"), with("4.0", "\"4\""), with("4.0", "-4"),
        with("4.0", "1e999"), with("108", "109"), with("\"version\": 1", "\"version\": 0")}) {
    std::ofstream(file) << damaged;
    EXPECT_EQ(choose({1, 5, 3, 4}), kLabels[1]);
    EXPECT_EQ(choose({}, false), kLabels[1]);
  }
}

TEST_F(Tuning, LeavesANewerFileAlone) {
  const std::filesystem::path file = tune({1, 2, 3, 4});
  std::ofstream(file) << R"({"version": 2})";
  EXPECT_EQ(choose({1, 5, 3, 4}), kLabels[1]);
  EXPECT_TRUE(make_tuner({1, 2, 3, 4}).tune(candidates(), 1)->why_unsaved.ends_with("from a newer release"));
  EXPECT_EQ(text_of(file), R"({"version": 2})");
}

TEST_F(Tuning, ThatCannotBeStoredStillServesTheProcess) {
  std::ofstream(directory) << "not a folder";
  Tuner tuner = make_tuner({1, 5, 3, 4});
  for (int twin = 0; twin < 2; ++twin) EXPECT_EQ(Candidate::of(tuner.choose(candidates(), true)).label(), kLabels[1]);
  EXPECT_EQ(timed(), 4);
}

TEST_F(Tuning, IsDoneOnceForAllWhoStartTogether) {
  std::vector<std::future<std::string>> choices(6);
  for (auto& choice : choices) choice = std::async(std::launch::async, [&] { return choose({1, 5, 3, 4}); });
  for (auto& choice : choices) EXPECT_EQ(choice.get(), kLabels[1]);
  EXPECT_EQ(timed(), 4);
}

TEST_F(Tuning, GoesAheadIfAnotherNeverEnds) {
  const auto lock = Cache(directory).try_lock(Hardware::of(candidates()[0]));
  ASSERT_TRUE(lock && *lock);
  Tuner tuner = make_tuner({1, 5, 3, 4});
  // It is asked whether to stop only while it waits, until the first candidate; that one is given all the time it
  // needs.
  tuner.options.should_stop = [&, asked = 0]() mutable {
    tuner.options.patience_seconds = ++asked == 1 ? 0 : 600;
    return false;
  };
  EXPECT_EQ(Candidate::of(tuner.choose(candidates(), true)).label(), kLabels[1]);
}

TEST_F(Tuning, IsWholeAtEveryMomentAmongWritersWithoutALock) {
  const Cache cache(directory, build);
  const Hardware hardware = Hardware::of(candidates()[0]);
  std::vector<std::future<void>> writers(4);
  for (auto& writer : writers) {
    writer = std::async(std::launch::async, [&] {
      for (int i = 0; i < 8; ++i) {
        const Trial trial{{"hybrid", 8}, Verdict::kWrong, {}, std::string(std::size_t{100} << i, 'x')};
        EXPECT_EQ(Result::decode(text_of(cache.save(hardware, {&trial, 1}))).trials.size(), 1);
      }
    });
  }
  for (auto& writer : writers) writer.get();
}

TEST_F(Tuning, ReadsAndWritesTheSampleOfVersion1) {
  const std::string sample = text_of(vectors::path("formats/tuning-1.json"));
  EXPECT_EQ(Result::decode(sample).encode(), sample);
  std::ofstream(tune({9, 1, 1, 1})) << sample;
  EXPECT_EQ(choose({}), kLabels[3]);
}

}  // namespace
}  // namespace ecc2k::tuning
