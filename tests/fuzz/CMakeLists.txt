add_library(ecc2k_fuzz_targets INTERFACE)
target_sources(ecc2k_fuzz_targets INTERFACE export_target.cpp instance_target.cpp message_targets.cpp)
target_link_libraries(ecc2k_fuzz_targets INTERFACE ecc2k_host ecc2k_cuda_runtime ecc2k_server)

ecc2k_add_test(fuzz_test SOURCES fuzz_test.cpp LIBRARIES ecc2k_fuzz_targets ecc2k_test_support)

# Configure with -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link to get these.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  foreach(parser IN ITEMS batch checkpoint import instance)
    add_executable(fuzz_${parser} libfuzzer.cpp)
    target_compile_definitions(fuzz_${parser} PRIVATE ECC2K_FUZZ_TARGET=fuzz_${parser})
    target_link_libraries(fuzz_${parser} PRIVATE ecc2k_fuzz_targets)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${parser} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
endif()
