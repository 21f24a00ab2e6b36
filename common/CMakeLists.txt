list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/lib)
find_package(Ecc2kGMP REQUIRED)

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
target_compile_features(ecc2k_common PUBLIC cxx_std_20)
# Users of the installed library link all of these but the headers-only one, so ecc2kConfig.cmake must find each.
target_link_libraries(ecc2k_common
  PUBLIC ecc2k::gmp Threads::Threads
  PRIVATE OpenSSL::Crypto spdlog::spdlog $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ECC2K_VERSION="${PROJECT_VERSION}")
target_compile_options(ecc2k_common PRIVATE ${ECC2K_KEEP_FAST})
