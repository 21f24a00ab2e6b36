#include "common/protocol.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/envelope.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/instance_file.hpp"
#include "common/text.hpp"

namespace ecc2k::protocol {
namespace {

using Json = nlohmann::json;

constexpr Format kBatchFormat{"E2KB", 1};
constexpr std::size_t kReportBytes = 24;

bool is_printable(char c) { return c >= ' ' && c <= '~'; }

std::string printable(std::string_view text, std::size_t max_bytes) {
  std::string kept(text.substr(0, max_bytes));
  std::ranges::replace_if(kept, std::not_fn(is_printable), '?');
  return kept;
}

std::string checked_name(std::string_view name) {
  if (name != to_origin_name(name)) {
    throw FormatError(std::format("a name is not printable ASCII of at most {} bytes", kMaxNameBytes));
  }
  return std::string(name);
}

/// A file's name need not be UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// A JSON object, whose members are read with their types checked.
class Object {
 public:
  explicit Object(std::string_view text) : Object(Json::parse(text, nullptr, false), "it") {}

  bool has(const char* key) const { return json_.contains(key); }

  /// Takes them out, since a copy would recurse as deep as the sender chose.
  std::vector<Object> take_objects(const char* key, std::size_t most) {
    const auto member = json_.find(key);
    if (member == json_.end() || !member->is_array() || member->empty() || member->size() > most) {
      throw FormatError(std::format("`{}` must be a list of 1 to {} objects", key, most));
    }
    std::vector<Object> objects;
    for (Json& item : *member) objects.push_back(Object(std::move(item), std::format("an item of `{}`", key)));
    return objects;
  }

  std::string text(const char* key) const {
    const auto member = json_.find(key);
    if (member == json_.end() || !member->is_string()) throw FormatError(std::format("`{}` must be a string", key));
    return member->get<std::string>();
  }

  bool truth(const char* key) const {
    const auto member = json_.find(key);
    if (member == json_.end() || !member->is_boolean())
      throw FormatError(std::format("`{}` must be true or false", key));
    return member->get<bool>();
  }

  template <class T>
  T count(const char* key, T least, T most) const {
    const auto member = json_.find(key);
    if (member == json_.end() || !member->is_number_unsigned() || std::cmp_less(member->get<std::uint64_t>(), least) ||
        std::cmp_greater(member->get<std::uint64_t>(), most)) {
      throw FormatError(std::format("`{}` must be a whole number from {} to {}", key, least, most));
    }
    return member->get<T>();
  }

  Integer hex(const char* key, int max_bits) const {
    const std::string digits = text(key);
    if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos ||
        std::ssize(digits) > max_bits / 4) {
      throw FormatError(std::format("`{}` must be 1 to {} hexadecimal digits", key, max_bits / 4));
    }
    return Integer(digits, 16);
  }

  Seed seed(const char* key) const { return to_element(hex(key, 64)).words[0]; }

  Digest fingerprint() const {
    Digest digest;
    std::ranges::copy(ByteWriter().number(to_element(hex("fingerprint", 256)).words, 256).bytes(), digest.begin());
    return digest;
  }

  std::optional<Integer> solution() const {
    return text("state") == "solved" ? std::optional(hex("k", 64 * kMaxWords)) : std::nullopt;
  }

 private:
  Object(Json json, std::string_view what) : json_(std::move(json)) {
    if (!json_.is_object()) throw FormatError(std::format("{} is not a JSON object", what));
  }

  Json json_;
};

std::string dump_with_state(Json json, const std::optional<Integer>& k) {
  json["state"] = k ? "solved" : "running";
  if (k) json["k"] = to_hex(*k);
  return dump(json);
}

}  // namespace

std::string to_origin_name(std::string_view text) { return printable(text, kMaxNameBytes); }

std::string CampaignOffer::encode() const {
  return dump_with_state({{"protocol", kVersion},
                          {"walk_version", kWalkVersion},
                          {"name", campaign.instance().name},
                          {"instance", format_instance(campaign.instance())},
                          {"cutoff", campaign.cutoff()},
                          {"max_steps", campaign.max_steps()},
                          {"fingerprint", to_hex(campaign.fingerprint())}},
                         k);
}

CampaignOffer CampaignOffer::decode(std::string_view json) {
  const Object in(json);
  if (const int version = in.count("walk_version", 1, 65535); version != kWalkVersion) {
    throw NewerFormatError(std::format("it uses walk version {}, and this release has {}", version, kWalkVersion));
  }
  Campaign campaign(parse_instance(in.text("instance"), to_origin_name(in.text("name"))),
                    in.count("cutoff", 0, kMaxDegree), in.count<std::uint64_t>("max_steps", 0, kLargestStepLimit));
  if (campaign.fingerprint() != in.fingerprint()) throw FormatError("its fingerprint is not that of its parameters");
  return {std::move(campaign), in.solution()};
}

std::string KnownAnswers::encode() const {
  Json list = Json::array();
  for (const auto& [walk, hash] : walks) {
    list.push_back({{"seed", std::format("{:016x}", walk.seed)},
                    {"steps", walk.steps},
                    {"x", to_hex(to_integer(walk.point.x))},
                    {"y", to_hex(to_integer(walk.point.y))},
                    {"hash", std::format("{:016x}", hash)}});
  }
  return dump({{"fingerprint", to_hex(fingerprint)}, {"launch", launch}, {"walks", list}});
}

KnownAnswers KnownAnswers::decode(std::string_view json) {
  Object in(json);
  KnownAnswers answers{in.fingerprint(), in.count("launch", 1U, kMaxLaunch)};
  for (const Object& item : in.take_objects("walks", kMaxWalks)) {
    const Point point{to_element(item.hex("x", 64 * kMaxWords)), to_element(item.hex("y", 64 * kMaxWords))};
    answers.walks.push_back({{item.seed("seed"), item.count("steps", 0U, answers.launch), point}, item.seed("hash")});
  }
  return answers;
}

std::string LeaseRequest::encode() const {
  return dump({{"fingerprint", to_hex(fingerprint)},
               {"worker", origin.worker},
               {"device", origin.device},
               {"build", origin.build},
               {"seeds", seeds}});
}

LeaseRequest LeaseRequest::decode(std::string_view json) {
  const Object in(json);
  const auto name = [&](const char* key) { return checked_name(in.text(key)); };
  return {in.fingerprint(), {name("worker"), name("device"), name("build")}, in.count("seeds", 1U, kMaxLeaseSeeds)};
}

std::string Lease::encode() const {
  return dump({{"first", std::format("{:016x}", seeds.first)}, {"last", std::format("{:016x}", seeds.last)}});
}

Lease Lease::decode(std::string_view json) {
  const Object in(json);
  const SeedRange seeds{in.seed("first"), in.seed("last")};
  if (seeds.first > seeds.last) throw FormatError("its seeds run backwards");
  return {seeds};
}

std::string Claim::encode() const {
  return dump({{"fingerprint", to_hex(fingerprint)},
               {"worker", worker},
               {"turn", turn},
               {"nonce", std::format("{:016x}", nonce)}});
}

Claim Claim::decode(std::string_view json) {
  const Object in(json);
  return {in.fingerprint(), checked_name(in.text("worker")), in.count<std::uint64_t>("turn", 0, (1ULL << 53) - 1),
          in.seed("nonce")};
}

std::string Verdict::encode() const { return dump({{"granted", granted}}); }

Verdict Verdict::decode(std::string_view json) { return {Object(json).truth("granted")}; }

Bytes Batch::encode() const {
  ByteWriter out;
  out.raw(fingerprint).sized(as_bytes(origin.worker)).sized(as_bytes(origin.device)).sized(as_bytes(origin.build));
  out.integer(static_cast<std::uint32_t>(reports.size()));
  for (const Report& report : reports) out.integer(report.seed).integer(report.hash).integer(report.steps);
  return wrap(kBatchFormat, out.bytes());
}

Batch Batch::decode(ByteView bytes) {
  ByteReader in(unwrap(kBatchFormat, bytes).body);
  Batch batch{};
  std::ranges::copy(in.raw(sizeof(Digest)), batch.fingerprint.begin());
  const auto name = [&] { return checked_name(as_text(in.sized())); };
  batch.origin = {name(), name(), name()};
  const std::size_t count = in.integer<std::uint32_t>();
  if (count > kMaxBatchReports) throw FormatError(std::format("it has more than {} reports", kMaxBatchReports));
  if (count * kReportBytes != in.remaining()) throw FormatError("its length does not fit its number of reports");
  batch.reports.resize(count);
  for (Report& report : batch.reports) {
    report = {in.integer<std::uint64_t>(), in.integer<std::uint64_t>(), in.integer<std::uint64_t>()};
  }
  return batch;
}

std::string Receipt::encode() const {
  return dump_with_state(
      {{"accepted", accepted}, {"duplicates", duplicates}, {"rejected", rejected}, {"forgotten", forgotten}}, k);
}

Receipt Receipt::decode(std::string_view json) {
  const Object in(json);
  const auto count = [&](const char* key) { return in.count<std::uint32_t>(key, 0, kMaxBatchReports); };
  Receipt receipt{count("accepted"), count("duplicates"), count("rejected"), in.solution()};
  if (in.has("forgotten")) receipt.forgotten = in.count("forgotten", 0U, receipt.rejected);
  return receipt;
}

std::string encode_rate(double iterations_per_second) {
  return std::format("{:.0f}", std::clamp(iterations_per_second, 0.0, kMaxRate));
}

double decode_rate(std::string_view text) {
  double rate = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), rate);
  if (error != std::errc() || end != text.end() || text.starts_with('-') || !(rate <= kMaxRate)) {
    throw FormatError(std::format("{} must be a number from 0 to {}", kRateHeader, kMaxRate));
  }
  // PostgreSQL refuses a number too small for its column.
  return rate < 1e-6 ? 0 : rate;
}

std::string encode_error(std::string_view message) { return dump({{"error", message}}); }

std::string decode_error(std::string_view body) {
  try {
    return printable(Object(body).text("error"), 500);
  } catch (const FormatError&) {
    return printable(trim(body), 100);
  }
}

std::string read_token_file(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, 4096, "token file");
  std::string_view token;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view word = trim(line);
    if (word.empty() || word.starts_with('#')) continue;
    const auto require = [&](bool holds, const char* otherwise) {
      if (holds) return;
      throw Error(ExitCode::kBadInput,
                  std::format("{}:{}: a token file holds one word of ASCII, but {}", path.string(), number, otherwise));
    };
    require(token.empty(), "this is a second line; remove one, or begin it with #");
    require(word.find(' ') == std::string_view::npos, "this line has a space; keep only the token");
    require(std::ranges::all_of(word, is_printable), "this line has another character; copy the token again");
    token = word;
  }
  if (token.empty()) {
    throw Error(
        ExitCode::kBadInput,
        std::format("{}: the token file is empty; copy `token` from the server's data directory", path.string()));
  }
  return std::string(token);
}

}  // namespace ecc2k::protocol
