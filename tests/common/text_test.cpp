#include "common/text.hpp"

#include <gtest/gtest.h>

#include "common/seed.hpp"
#include "tests/support/helpers.hpp"

namespace ecc2k {
namespace {

TEST(Text, KeepsOtherScriptsAsUtf8) {
  EXPECT_EQ(decode_text(as_bytes("é ζ € 𝔽")), "é ζ € 𝔽");
  EXPECT_EQ(decode_text(as_bytes("caf\xe9")), "café");
  EXPECT_EQ(decode_text(as_bytes("a\r\n\r\nb\rc\u200b\u2009d")), "a\n\nb\nc d");
}

TEST(Text, JoinsSurrogatePairs) {
  EXPECT_EQ(decode_text(Bytes{0xff, 0xfe, 0x35, 0xd8, 0x3d, 0xdd, 'a', 0}), "𝔽a");
  EXPECT_EQ(decode_text(Bytes{0xfe, 0xff, 0xd8, 0x35, 0, 'a', 0xdd, 0x3d}), "\ufffda\ufffd");
}

TEST(Text, KnowsUtf16WithoutAMarkWhateverItBeginsWith) {
  for (const auto& [wide, narrow] : {std::pair<std::u16string_view, std::string_view>{u"m", "m"},
                                     {u"— 34 —\nm = 23", "— 34 —\nm = 23"},
                                     {u"───\nm = 23", "───\nm = 23"},
                                     {u"Кривая\nm = 23", "Кривая\nm = 23"}}) {
    Bytes big;
    for (const char16_t unit : wide) {
      big.insert(big.end(), {static_cast<std::uint8_t>(unit >> 8), static_cast<std::uint8_t>(unit)});
    }
    Bytes little = big;
    for (std::size_t i = 0; i < little.size(); i += 2) std::swap(little[i], little[i + 1]);
    EXPECT_EQ(decode_text(big), narrow);
    EXPECT_EQ(decode_text(little), narrow);
  }
  const std::string stray_zero = std::string("#\0", 2) + " a title\nm = 23";
  EXPECT_EQ(decode_text(as_bytes(stray_zero)), stray_zero);
}

TEST(Text, ReadsDurations) {
  for (const auto& [text, seconds] : {std::pair{"90s", 90.0},
                                      {"90", 90},
                                      {"0.5", 0.5},
                                      {"15m", 900},
                                      {"1h30m", 5400},
                                      {"1.5 h", 5400},
                                      {"2d", 172800}}) {
    EXPECT_EQ(parse_duration(text, "t"), seconds) << text;
  }
  for (const char* text : {"", "0", "-5s", "s", "5x", "1h30", "5ms", "inf", "nan", "1e3", "01:30:00"}) {
    EXPECT_TRUE(fails_with(ExitCode::kBadInput, "such as 90s", [&] { parse_duration(text, "t"); })) << text;
  }
}

TEST(Text, ReadsDecimalsStrictly) {
  EXPECT_EQ(parse_decimal(" 034 ", "n", 34), 34);
  for (const char* text : {"", "35", "-1", "0x10", "3.0", "99999999999999999999"}) {
    EXPECT_TRUE(fails_with(ExitCode::kBadInput, "from 0 to 34", [&] { parse_decimal(text, "n", 34); })) << text;
  }
}

TEST(Text, ReadsSeedRanges) {
  EXPECT_EQ(parse_seed_range("0-3f"), (SeedRange{0, 63}));
  EXPECT_EQ(parse_seed_range("0x10-0XFFFFFFFFFFFFFFFF"), (SeedRange{16, ~Seed{0}}));
  EXPECT_EQ(parse_seed_range("2a"), (SeedRange{42, 42}));
  for (const char* text : {"", "-", "5-", "-5", "5-4", "1-2-3", "g", "0x", "0-10000000000000000"}) {
    EXPECT_TRUE(fails_with(ExitCode::kBadInput, "seed", [&] { parse_seed_range(text); })) << text;
  }
}

TEST(Text, FormatsFigures) {
  EXPECT_EQ(format_count(42), "42");
  EXPECT_EQ(format_count(999.7), "1 k");
  EXPECT_EQ(format_count(7.54e9), "7.54 G");
  EXPECT_EQ(format_duration(0.25), "0.2 s");
  EXPECT_EQ(format_duration(std::numeric_limits<double>::infinity()), "an unknown time");
  EXPECT_EQ(format_duration(600), "10 min");
  EXPECT_EQ(format_duration(12600), "3.5 h");
  EXPECT_EQ(format_duration(86400 * 365.25 * 12), "12 years");
}

}  // namespace
}  // namespace ecc2k
