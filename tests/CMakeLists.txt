find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# Compiling the tests at -O1 would already take longer than it saves them. The benchmarks keep -O2.
if(NOT ECC2K_SANITIZE)
  set(test_options "$<$<CONFIG:Release>:-Og>")
endif()

# ecc2k_add_test(NAME SOURCES ... LIBRARIES ... [PREFIX text]): a GoogleTest program in build/tests/bin.
function(ecc2k_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_compile_options(${name} PRIVATE ${test_options})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(${name} TEST_PREFIX "${arg_PREFIX}" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# ecc2k_add_pytest(FILE [LABELS ...]): a pytest file, which finds the programs through ECC2K_BIN.
# No sanitized run takes the label `slow`, and the quick one leaves out `long` too.
function(ecc2k_add_pytest file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LABELS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  add_test(NAME ${folder}/${file} COMMAND Python3::Interpreter -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${folder}/${file} PROPERTIES
    ENVIRONMENT "ECC2K_BIN=${PROJECT_BINARY_DIR}/bin;ECC2K_SANITIZED=$<BOOL:${ECC2K_SANITIZE}>" LABELS "${arg_LABELS}")
endfunction()

add_subdirectory(support)
add_subdirectory(common)
if(ECC2K_CUDA)
  add_subdirectory(emulator)
  add_subdirectory(kernels)
  add_subdirectory(scripts)
endif()
add_subdirectory(host)
if(ECC2K_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(ECC2K_SERVER)
  add_subdirectory(server)
  add_subdirectory(fuzz)
  add_subdirectory(end_to_end)
endif()
