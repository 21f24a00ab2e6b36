cmake_minimum_required(VERSION 3.25)
project(ecc2k VERSION 0.1.0 LANGUAGES CXX)

option(ECC2K_CUDA "Build the GPU engines" ON)
option(ECC2K_SERVER "Build the server" ON)
option(ECC2K_TESTS "Build the tests and the emulator" ON)
option(ECC2K_BENCHMARKS "Build the benchmarks, which need NTL and Google Benchmark" OFF)
option(ECC2K_SANITIZE "Build with ASan and UBSan" OFF)
set(ECC2K_SANITIZE_SKIP "" CACHE STRING "The checks to leave out of ECC2K_SANITIZE, as -fno-sanitize takes them")
option(ECC2K_WERROR "Treat compiler warnings as errors" OFF)
# A driver older than the toolkit cannot compile its PTX, so every family needs SASS of its own.
set(ECC2K_CUDA_ARCHITECTURES "75;80;86;90;100;120" CACHE STRING "The GPU architectures to build SASS for")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ECC2K_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(ECC2K_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  if(ECC2K_SANITIZE_SKIP)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=${ECC2K_SANITIZE_SKIP}>")
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # Relocating the sanitizers' tables would be a third of every start, and the tests start thousands of processes.
  add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>")
  # Optimising instrumented code takes longer than most of its tests do, so only the arithmetic takes this flag.
  set(ECC2K_KEEP_FAST -O1)
endif()

set(ECC2K_CLMAD 0)
if(ECC2K_CUDA)
  # Each target chooses its own, with the two functions below.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  # Each program chooses: NVIDIA's runtime (CUDA::cudart_static) or the emulator.
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
    message(FATAL_ERROR "The GPU engines need CUDA 13.0 or later, and this is ${CMAKE_CUDA_COMPILER_VERSION}. "
                        "Use scripts/build, or pass -DECC2K_CUDA=OFF to build the CPU engines alone.")
  elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.3)
    message(NOTICE "Leaving out the hybrid engine: it needs CUDA 13.3 for clmad, and this is "
                   "${CMAKE_CUDA_COMPILER_VERSION}. GPUs will run the bitsliced engine.")
  else()
    set(ECC2K_CLMAD 1)
  endif()
  find_package(CUDAToolkit REQUIRED)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
endif()
add_compile_definitions(ECC2K_CLMAD=${ECC2K_CLMAD})

# Embeds one PTX, for the oldest architecture that can run the target's kernels. That is what the emulator runs.
function(ecc2k_add_ptx target oldest)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_${oldest},code=compute_${oldest}>")
endfunction()

# Also assembles that PTX for each of ECC2K_CUDA_ARCHITECTURES from the oldest on.
function(ecc2k_add_sass target oldest)
  ecc2k_add_ptx(${target} ${oldest})
  foreach(architecture IN LISTS ECC2K_CUDA_ARCHITECTURES)
    if(architecture GREATER_EQUAL oldest)
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_${oldest},code=sm_${architecture}>")
    endif()
  endforeach()
endfunction()

find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(CLI11 2.3 REQUIRED)
find_package(httplib REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog REQUIRED)
# cpp-httplib resolves names with getaddrinfo_a, which is in libanl before glibc 2.34.
target_link_libraries(httplib::httplib INTERFACE anl)

if(ECC2K_BENCHMARKS)
  find_path(NTL_INCLUDE_DIR NTL/GF2E.h REQUIRED)
  find_library(NTL_LIBRARY ntl REQUIRED)
  add_library(ecc2k_ntl INTERFACE)
  target_include_directories(ecc2k_ntl SYSTEM INTERFACE ${NTL_INCLUDE_DIR})
  target_link_libraries(ecc2k_ntl INTERFACE ${NTL_LIBRARY})
endif()

add_subdirectory(common)
add_subdirectory(kernels)
add_subdirectory(host)
if(ECC2K_SERVER)
  add_subdirectory(server)
endif()
if(ECC2K_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(scripts/lib/packages.cmake)
