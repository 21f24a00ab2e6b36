#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "common/files.hpp"
#include "host/tuning/result.hpp"

namespace ecc2k::tuning {

/// The stored results: a folder for each kind of hardware, and in it a file for each build. Any number of processes,
/// on any number of machines, may share them.
class Cache {
 public:
  /// The defaults are ECC2K_CACHE_DIR or else the user's cache, and the SHA-256 of this program, kernels and all.
  explicit Cache(const std::optional<std::filesystem::path>& directory, std::optional<std::string> build = {});

  enum class Complaints { kLogged, kDropped };
  /// It has no trials if none are stored. A file that cannot be used counts as none.
  Result load(const Hardware& hardware, Complaints complaints = Complaints::kLogged) const;

  /// Merges the trials into the stored ones in one rename, and returns the file. A damaged file is replaced, and one of
  /// a newer version is left alone. Throws Error (bad state).
  std::filesystem::path save(const Hardware& hardware, std::span<const Trial> trials) const;

  /// Keeps other processes from timing such hardware, for as long as the descriptor is open. Nothing if one of them is
  /// at it. Where there can be no lock, the descriptor is empty.
  std::optional<Descriptor> try_lock(const Hardware& hardware) const;

 private:
  // These throw Error (bad state).
  std::string build() const;
  std::filesystem::path folder(const Hardware& hardware) const;
  std::filesystem::path file(const Hardware& hardware) const;
  /// Also throws FormatError.
  Result read(const Hardware& hardware) const;

  std::optional<std::filesystem::path> directory_;
  std::optional<std::string> build_;
};

}  // namespace ecc2k::tuning
