add_library(ecc2k_engine_contract OBJECT engine_contract.cpp)
target_link_libraries(ecc2k_engine_contract PUBLIC ecc2k_host ecc2k_test_support)
target_compile_options(ecc2k_engine_contract PRIVATE ${test_options})

ecc2k_add_test(host_tests
  SOURCES bench_test.cpp cpu_engines_test.cpp faulty_engine_test.cpp multiplier_test.cpp profile_test.cpp relief_test.cpp
          seeds_test.cpp state_directory_test.cpp tuning_test.cpp work_pool_test.cpp
  LIBRARIES ecc2k_engine_contract ecc2k_cuda_runtime)

add_library(failing_sync MODULE failing_sync.cpp)

if(TARGET ecc2k_avx512 AND NOT ECC2K_SANITIZE)
  add_test(NAME VectorCode.SharesNoFunction
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
            "-DOBJECTS=$<TARGET_OBJECTS:ecc2k_avx512>;$<TARGET_OBJECTS:ecc2k_avx2>;$<TARGET_OBJECTS:ecc2k_pclmul>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/shared_symbols.cmake)
endif()

# Its 60 M steps would take minutes under the sanitizers.
if(NOT ECC2K_SANITIZE)
  ecc2k_add_test(planted_tests SOURCES planted_solves_test.cpp LIBRARIES ecc2k_host ecc2k_cuda_runtime)
endif()
