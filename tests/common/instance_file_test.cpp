#include "common/instance_file.hpp"

#include <gtest/gtest.h>

#include <regex>

#include "common/builtin_instances.hpp"
#include "common/files.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k {
namespace {

const std::string kClean =
    "m = 23\nf = x^23 + x^5 + 1\na = 0\nb = 1\nh = 04\nn = 1FFAED\n"
    "P_x = 577244\nP_y = 029000\nQ_x = 6221CA\nQ_y = 0C88A6\n";

std::string edited(const std::string& from, const std::string& to) {
  return std::regex_replace(kClean, std::regex(from), to);
}

std::string utf16(const std::string& text, bool big_endian) {
  std::string wide;
  for (const char c : text) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

Instance load_text(const std::string& text) {
  const TemporaryDirectory directory;
  replace_file(directory.path() / "bad.txt", as_bytes(text));
  return load_instance(directory.path() / "bad.txt");
}

TEST(InstanceFile, BuiltInsAreTheVectorsInstances) {
  EXPECT_EQ(builtin_instances().size(), 9);
  for (const BuiltinInstance& builtin : builtin_instances()) {
    const std::string name(builtin.name);
    const Instance instance = load_instance(name);
    EXPECT_EQ(instance.fingerprint(), vectors::instance(name).fingerprint()) << name;
    EXPECT_EQ(parse_instance(format_instance(instance), name).fingerprint(), instance.fingerprint()) << name;
  }
}

TEST(InstanceFile, IsWrittenInCerticomsForm) { EXPECT_EQ(format_instance(load_instance("practice-21")), kClean); }

TEST(InstanceFile, ReadsWhatPeopleWrite) {
  const Digest expected = load_instance("practice-21").fingerprint();
  for (const std::string& text : {
           "Practice: 21 bits\n=======\n\n" + kClean + "\n17\n-----\n",
           "seedE = NO\nseedQ= 12 34\nU_x = 05\nV_y = 06\n" + kClean,
           kClean.substr(7) + "m = 23",
           edited(" = ", ":="),
           edited(" = ", "\t=\xc2\xa0"),
           edited(" = ", "\xa0= "),
           edited("\n", "  # a comment\r\n"),
           edited("\n", "\r"),
           edited("P_x = 577244", "px = 0x57 72 44"),
           edited("1FFAED", "1ffaed"),
           edited(R"(x\^23 \+ x\^5 \+ 1)", "1+Z^5+Z^{23}"),
           edited(R"(x\^23 \+ x\^5)", "x²³ + x⁵"),
           edited(R"(x\^23 \+ x\^5)", "x23 + x 5"),
           edited(R"(x\^23 \+ x\^5)", "αˆ23 + α**5"),
           edited("f = ", "f(x) = "),
           edited(R"( \+ x\^5)", "\n\n7\n\n+ x^5"),
           edited(R"(\+ 1)", "+\n1"),
           edited("1FFAED", "1ﬀaed"),
           edited("1FFAED", "1F\nFAED"),
           edited(" = ", " =\n"),
           edited("\n", "\n12\n"),
           edited("\n", "\n20240101\n"),
           "\xef\xbb\xbf" + kClean,
           "\xff\xfe" + utf16(kClean, false),
           "\xfe\xff" + utf16(kClean, true),
           utf16(kClean, false),
       }) {
    EXPECT_EQ(load_text(text).fingerprint(), expected) << text;
  }
}

TEST(InstanceFile, NamesTheLineAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {edited("029000", "029O00"), "bad.txt:8: P_y has the letter O at column 10; did you mean 0?"},
      {edited("029000", ""), "bad.txt:8: P_y has no hexadecimal digits"},
      {edited("029000", "-29000"), "bad.txt:8: P_y has '-' at column 7"},
      {edited("029000", "029001"), "bad.txt:7: P is not on the curve"},
      {edited("6221CA", "6221CB"), "bad.txt:9: Q is not on the curve"},
      {edited("6221CA", "E221CA"), "bad.txt:9: Q_x has 24 bits"},
      {edited("6221CA\nQ_y = 0C88A6", "0\nQ_y = 1"), "bad.txt:9: Q has the wrong order"},
      {edited("1FFAED", "1FFAEF"), "bad.txt:6: n is composite"},
      {edited("1FFAED", "10001"), "bad.txt:6: n is the wrong order"},
      {edited("1FFAED", "0"), "bad.txt:6: n is the wrong order"},
      {edited("1FFAED", "3FF5DA"), "bad.txt:6: n is composite"},
      {edited("h = 04", "h = 2"), "bad.txt:5: h is wrong"},
      {edited("a = 0", "a = 2"), "bad.txt:3: a must be 0 or 1"},
      {edited("b = 1", "b = 3"), "bad.txt:4: b must be 1"},
      {edited("x\\^5", "x^4"), "bad.txt:2: f is reducible"},
      {edited("x\\^5", "5x"), "bad.txt:2: f has the term '5x'"},
      {edited("\\+ 1", "+ l"), "bad.txt:2: f has the term 'l'"},
      {edited("x\\^5", "x^1O"), "bad.txt:2: f's exponent must be a decimal number"},
      {edited("1FFAED", "1FFАED"), "bad.txt:6: n has the character U+0410 at column 8"},
      {edited("029000", "0\n29O00"), "bad.txt:9: P_y has the letter O at column 3"},
      {edited("029000", "029001\n00000000"),
       "bad.txt:8: P_y has 50 bits, but m = 23 (P_y was read from here to line 9)"},
      {edited("\nb", " b"), "bad.txt:3: there is a second = after a"},
      {edited("b = ", "a = "), "bad.txt:4: a was already given on line 3; b is missing, so did you mean b here?"},
      {kClean + "H = 4", "bad.txt:11: h was already given on line 5; give each key once"},
      {edited("x\\^5", "x^23"), "bad.txt:2: f has two terms of degree 23"},
      {edited("m = 23", "m = 29"), "bad.txt:2: f has degree 23, but m = 29"},
      {edited("23", "21"), "bad.txt:1: m = 21 is unsupported"},
      {edited("23", "1O9"),
       "bad.txt:1: m must be a decimal number from 0 to 571, not '1O9', which has the letter O; did you mean 0?"},
      {edited("x\\^5", "x^l3"), "not 'l3', which has the letter l; did you mean 1?"},
      {edited("23", "577"), "bad.txt:1: m must be a decimal number from 0 to 571"},
      {edited("h = 04\n", ""), "bad.txt:9: h is missing: there is no line `h = ...`"},
      {kClean + kClean, "bad.txt:11: m was already given on line 1; the file holds several instances (2)"},
      {"", "there is no line `m = ...`"},
      {kClean + std::string(kMaxInstanceBytes, '\n'), "larger than 65536 bytes"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_TRUE(fails_with(ExitCode::kBadInput, cause, [file = text] { load_text(file); })) << cause;
  }
}

TEST(InstanceFile, ListsTheBuiltInsForAnUnknownName) {
  EXPECT_TRUE(fails_with(ExitCode::kBadInput, "practice-65", [] { load_instance("practice-66"); }));
  EXPECT_TRUE(fails_with(ExitCode::kBadInput, "directory", [] { load_instance(vectors::path("instances")); }));
}

// y² + xy = x³ + z³x² + z³ + 1 over GF(16) has 22 points.
const std::string kSmallCurve = "m = 4\nf = z^4 + z + 1\na = 8\nb = 9\n";

TEST(CurveFile, NeedsOnlyTheCurve) {
  const CurveFile bare = parse_curve_file(kSmallCurve, "curve.txt");
  EXPECT_EQ(bare.curve.field().exponents(), (std::vector{4, 1, 0}));
  EXPECT_EQ(bare.curve.a(), to_element(8));
  EXPECT_EQ(bare.curve.b(), to_element(9));
  EXPECT_FALSE(bare.cofactor || bare.order || bare.base || bare.target);

  const CurveFile full = parse_curve_file(kSmallCurve + "h = 2\nn = B\nP_x = 8\nP_y = 1\n", "curve.txt");
  EXPECT_EQ(full.order, 11);
  EXPECT_EQ(full.base, (Point{to_element(8), to_element(1)}));
  EXPECT_FALSE(full.target);
}

TEST(CurveFile, ReadsAWrappedNumberThatNoPointConfirms) {
  const std::string start = "m = 97\nf = x^97 + x^6 + 1\na = 0\nb = 01 23456789\n\n12\n\nA running title\n";
  EXPECT_EQ(to_hex(parse_curve_file(start + "00000000 0000ABCD\n13\n", "curve.txt").curve.b()),
            "123456789000000000000ABCD");
  EXPECT_TRUE(fails_with(ExitCode::kBadInput, "curve.txt:9: b has the letter O",
                         [&] { parse_curve_file(start + "0000000O 0000ABCD\n", "curve.txt"); }));
}

TEST(CurveFile, NamesTheLineAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"m = 4\nf = z^4 + z + 1\na = 8\n", "bad.txt:3: b is missing"},
      {"m = 4\nf = z^4 + z + 1\na = 8\nb = 0", "bad.txt:4: b is 0"},
      {"m = 4\nf = z^4 + z + 1\na = 10\nb = 1", "bad.txt:3: a has 5 bits"},
      {"m = 4\nf = z^4 + z^2 + 1\na = 0\nb = 1", "bad.txt:2: f is reducible"},
      {"m = 1\nf = z + 1\na = 0\nb = 1", "bad.txt:1: m = 1 is unsupported"},
      {kSmallCurve + "n = 16", "bad.txt:5: n is composite"},
      {kSmallCurve + "n = 1D", "bad.txt:5: n is the wrong order"},
      {kSmallCurve + "n = B\nh = 4", "bad.txt:6: h or n is wrong"},
      {kSmallCurve + "P_x = 8", "bad.txt:5: P_y is missing"},
      {kSmallCurve + "P_x = 8\nP_y = 2", "bad.txt:5: P is not on the curve"},
      {kSmallCurve + "n = B\nQ_x = 0\nQ_y = B", "bad.txt:6: Q has the wrong order"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_TRUE(fails_with(ExitCode::kBadInput, cause, [file = text] { parse_curve_file(file, "bad.txt"); })) << cause;
  }
}

TEST(Instance, PlantsOnlyLogarithmsBelowN) {
  const Instance instance = load_instance("practice-21");
  EXPECT_EQ(instance.planted(0x19D8A0).fingerprint(), instance.fingerprint());
  EXPECT_NE(instance.planted(2).fingerprint(), instance.fingerprint());
  EXPECT_TRUE(fails_with(ExitCode::kBadInput, "from 1 to n - 1", [&] { instance.planted(0); }));
  EXPECT_TRUE(fails_with(ExitCode::kBadInput, "from 1 to n - 1", [&] { instance.planted(instance.order); }));
}

}  // namespace
}  // namespace ecc2k
