find_path(GMP_INCLUDE_DIR gmpxx.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

add_library(ecc2k_common STATIC
  builtin_instances.cpp
  bytes.cpp
  campaign.cpp
  carryless.cpp
  comba.cpp
  crypto.cpp
  curve.cpp
  envelope.cpp
  euclid.cpp
  fast/optimal_basis.cpp
  fast/slot_engine.cpp
  fast/start_table.cpp
  field.cpp
  files.cpp
  folded_product.cpp
  instance.cpp
  instance_file.cpp
  integer.cpp
  key_values.cpp
  linear_map.cpp
  log.cpp
  lopez_dahab.cpp
  normal_basis.cpp
  protocol.cpp
  replay.cpp
  seed.cpp
  signals.cpp
  statistics.cpp
  text.cpp
  version.cpp
  walkable.cpp)
target_include_directories(ecc2k_common SYSTEM PUBLIC ${GMP_INCLUDE_DIR})
target_link_libraries(ecc2k_common
  PUBLIC ${GMPXX_LIBRARY} ${GMP_LIBRARY} Threads::Threads
  PRIVATE OpenSSL::Crypto nlohmann_json::nlohmann_json spdlog::spdlog)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ECC2K_VERSION="${PROJECT_VERSION}")
target_compile_options(ecc2k_common PRIVATE ${ECC2K_KEEP_FAST})
