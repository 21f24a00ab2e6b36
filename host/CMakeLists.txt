find_package(tomlplusplus 3 REQUIRED)

# The client's objects, without a CUDA runtime: ecc2k adds NVIDIA's, and ecc2k-emulated the emulator.
add_library(ecc2k_host STATIC
  audit.cpp
  bench/core_clock.cpp
  bench/limit.cpp
  bench/ntl_baseline.cpp
  bench/rate.cpp
  bench/result.cpp
  bench/yield.cpp
  commands/bench.cpp
  commands/devices.cpp
  commands/offline.cpp
  commands/profile.cpp
  commands/run.cpp
  commands/selftest.cpp
  commands/solve.cpp
  commands/tune.cpp
  commands/walk.cpp
  cpu/cpu_slots.cpp
  cpu/crew.cpp
  cpu/instruction_set.cpp
  cpu/multiplier.cpp
  cpu/portable.cpp
  cpu/relief.cpp
  daemon/connection.cpp
  daemon/daemon.cpp
  daemon/ledger.cpp
  daemon/node.cpp
  daemon/outbox.cpp
  daemon/records.cpp
  daemon/sensors.cpp
  daemon/shift.cpp
  daemon/state_directory.cpp
  daemon/status.cpp
  daemon/stored_file.cpp
  daemon/uplink.cpp
  daemon/walker.cpp
  daemon/work.cpp
  daemon/work_pool.cpp
  engine_choice.cpp
  profile/baseline.cpp
  profile/document.cpp
  profile/measure.cpp
  profile/rows.cpp
  profile/samples.cpp
  profile/tables.cpp
  reference_engine.cpp
  runner.cpp
  seed_queue.cpp
  self_test.cpp
  settings.cpp
  tuning/cache.cpp
  tuning/measure.cpp
  tuning/result.cpp
  tuning/tuner.cpp)
target_link_libraries(ecc2k_host
  PUBLIC ecc2k_common ecc2k_kernels nlohmann_json::nlohmann_json
  PRIVATE httplib::httplib OpenSSL::Crypto tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})

# One has cpp-httplib, whose system headers define macros, and the other is private to its instruction set.
set_source_files_properties(daemon/connection.cpp cpu/portable.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ECC2K_SANITIZE)
  # Tracking the scopes of the vector code's temporaries would nearly double its time, to compile and to run.
  set(vector_options ${ECC2K_KEEP_FAST} -fno-sanitize-address-use-after-scope)
endif()
set_property(SOURCE cpu/portable.cpp APPEND PROPERTY COMPILE_OPTIONS ${vector_options})

# `bench` loads its baseline from the build folder if it is there, so a client that is copied elsewhere needs no NTL.
if(ECC2K_BENCHMARKS)
  add_library(ecc2k_ntl_walk MODULE bench/ntl_module.cpp)
  target_link_libraries(ecc2k_ntl_walk PRIVATE ecc2k_ntl)
  set_target_properties(ecc2k_ntl_walk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_compile_definitions(ecc2k_host PRIVATE ECC2K_NTL_MODULE="../lib/libecc2k_ntl_walk.so")
  add_dependencies(ecc2k_host ecc2k_ntl_walk)
endif()

function(ecc2k_add_instruction_set name)
  add_library(ecc2k_${name} OBJECT cpu/x86.cpp)
  target_compile_options(ecc2k_${name} PRIVATE ${ARGN} ${vector_options})
  target_sources(ecc2k_host PRIVATE $<TARGET_OBJECTS:ecc2k_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  ecc2k_add_instruction_set(avx512 -mavx512f -mavx512bw -mvpclmulqdq)
  ecc2k_add_instruction_set(avx2 -mavx2 -mvpclmulqdq)
  ecc2k_add_instruction_set(pclmul -mpclmul)
endif()

add_library(ecc2k_main OBJECT main.cpp)
target_link_libraries(ecc2k_main PUBLIC ecc2k_host PRIVATE CLI11::CLI11)

add_executable(ecc2k)
target_link_libraries(ecc2k PRIVATE ecc2k_main ecc2k_cuda_runtime)
