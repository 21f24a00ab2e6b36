#include "host/tuning/cache.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/crypto.hpp"
#include "common/log.hpp"
#include "common/text.hpp"
#include "host/settings.hpp"

namespace ecc2k::tuning {
namespace {

constexpr std::size_t kMostResultBytes = 1 << 16;
constexpr std::size_t kDigitsInAName = 16;

std::optional<std::filesystem::path> default_cache_directory() {
  if (const auto variable = Settings::from_environment("cache-dir")) return variable->text;
  // The XDG specification has a relative path ignored.
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return std::filesystem::path(cache) / "ecc2k";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home != 0) return std::filesystem::path(home) / ".cache/ecc2k";
  return std::nullopt;
}

std::string hash_of_program() {
  try {
    return to_hex(sha256(read_file("/proc/self/exe", std::numeric_limits<std::size_t>::max())));
  } catch (const std::system_error& failure) {
    throw Error(ExitCode::kBadState, "the program cannot read itself to tell its build: " + failure.code().message());
  }
}

}  // namespace

Cache::Cache(const std::optional<std::filesystem::path>& directory, std::optional<std::string> build)
    : directory_(directory ? directory : default_cache_directory()), build_(std::move(build)) {}

std::string Cache::build() const {
  if (build_) return *build_;
  static const std::string own = hash_of_program();
  return own;
}

std::filesystem::path Cache::folder(const Hardware& hardware) const {
  if (!directory_) throw Error(ExitCode::kBadState, "there is no cache directory, as HOME is not set");
  std::string name;
  for (const unsigned char letter : lower_case(hardware.name)) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(letter);
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (!name.ends_with('-')) name += '-';
  const std::string facts =
      nlohmann::ordered_json(hardware).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return *directory_ / "tuning" / (name + to_hex(sha256(as_bytes(facts))).substr(0, kDigitsInAName));
}

std::filesystem::path Cache::file(const Hardware& hardware) const {
  return folder(hardware) / (build().substr(0, kDigitsInAName) + ".json");
}

Result Cache::read(const Hardware& hardware) const {
  const std::filesystem::path path = file(hardware);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return {build(), hardware};
  // Opening a pipe would wait for ever.
  if (!std::filesystem::is_regular_file(path, ignored)) throw FormatError("it is not a file");
  try {
    Result result = Result::decode(as_text(read_file(path, kMostResultBytes)));
    if (result.build != build() || result.hardware != hardware) throw FormatError("it is for another device or build");
    return result;
  } catch (const std::system_error& failure) {
    throw FormatError(failure.code().message());
  }
}

Result Cache::load(const Hardware& hardware, Complaints complaints) const {
  std::string complaint;
  try {
    // Hardware that was never tuned is spared the hashing of the program.
    std::error_code ignored;
    if (directory_ && std::filesystem::exists(folder(hardware), ignored)) return read(hardware);
  } catch (const FormatError& error) {
    complaint = std::format("{}: {}", file(hardware).string(), error.what());
  } catch (const Error& error) {
    complaint = error.what();
  }
  if (!complaint.empty() && complaints == Complaints::kLogged) log::warn("Ignoring the stored tuning: {}", complaint);
  return {.hardware = hardware};
}

std::filesystem::path Cache::save(const Hardware& hardware, std::span<const Trial> trials) const {
  const std::filesystem::path path = file(hardware);
  Result result;
  try {
    result = read(hardware);
  } catch (const NewerFormat& error) {
    throw Error(ExitCode::kBadState, std::format("{} is left alone: {}", path.string(), error.what()));
  } catch (const FormatError&) {
    result = {build(), hardware};
  }
  result.merge(trials);

  // Not every file system has locks, so each writer needs a temporary name of its own.
  const std::filesystem::path own = path.string() + '.' + to_hex(random_bytes(8));
  try {
    std::filesystem::create_directories(path.parent_path());
    replace_file(own, as_bytes(result.encode()));
    std::filesystem::rename(own, path);
  } catch (const std::system_error& failure) {
    std::error_code ignored;
    std::filesystem::remove(own, ignored);
    throw Error(ExitCode::kBadState, std::format("{}: cannot write it: {}", path.string(), failure.code().message()));
  }
  return path;
}

std::optional<Descriptor> Cache::try_lock(const Hardware& hardware) const {
  try {
    return lock_directory(folder(hardware));
  } catch (const DirectoryInUse&) {
    return std::nullopt;
  } catch (const Error&) {
    return Descriptor();
  }
}

}  // namespace ecc2k::tuning
