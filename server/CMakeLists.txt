find_package(PostgreSQL REQUIRED)
find_package(libpqxx 8 REQUIRED)
find_program(ECC2K_INITDB initdb DOC "The initdb of the PostgreSQL that the server in the build folder tries first")

add_library(ecc2k_server STATIC
  attachment.cpp
  auditor.cpp
  calc.cpp
  chore.cpp
  commands.cpp
  data_directory.cpp
  postgres/cluster.cpp
  postgres/installation.cpp
  postgres/process.cpp
  resolver.cpp
  sealer.cpp
  store/audits.cpp
  store/candidates.cpp
  store/claims.cpp
  store/database.cpp
  store/entry.cpp
  store/inbox.cpp
  store/leases.cpp
  store/plan.cpp
  store/runs.cpp
  store/schema.cpp
  store/sources.cpp
  store/spread.cpp
  store/store.cpp
  store/tokens.cpp
  sweeper.cpp)
target_link_libraries(ecc2k_server
  PUBLIC ecc2k_common
  PRIVATE httplib::httplib libpqxx::pqxx nlohmann_json::nlohmann_json PostgreSQL::PostgreSQL)
cmake_path(GET ECC2K_INITDB PARENT_PATH postgres_directory)
file(REAL_PATH ${PROJECT_BINARY_DIR} build_directory)
set_property(SOURCE postgres/installation.cpp PROPERTY COMPILE_DEFINITIONS
  ECC2K_POSTGRES_DIRECTORY="${postgres_directory}" ECC2K_BUILD_DIRECTORY="${build_directory}")

add_executable(ecc2k-server main.cpp)
target_link_libraries(ecc2k-server PRIVATE ecc2k_server CLI11::CLI11)

include(admin/sources.cmake)
include(archive/sources.cmake)
include(service/sources.cmake)
include(watch/sources.cmake)
