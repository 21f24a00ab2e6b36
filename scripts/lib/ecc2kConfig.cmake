# What find_package(ecc2k) reads once the library is installed. It defines ecc2k::common.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(OpenSSL 3 COMPONENTS Crypto)
find_dependency(spdlog)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(Ecc2kGMP)
list(POP_BACK CMAKE_MODULE_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/ecc2kTargets.cmake")
