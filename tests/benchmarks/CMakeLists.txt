find_package(benchmark REQUIRED)

add_executable(arithmetic-bench fields.cpp integers.cpp main.cpp points.cpp)
target_link_libraries(arithmetic-bench PRIVATE ecc2k_common ecc2k_ntl OpenSSL::Crypto benchmark::benchmark)

# Every form checks its result before it is timed, and this runs those checks. It judges no speed.
add_test(NAME benchmarks/arithmetic-bench COMMAND arithmetic-bench --benchmark_min_time=1x)

add_executable(host-bench host_share.cpp)
target_link_libraries(host-bench PRIVATE ecc2k_host ecc2k_cuda_runtime)
