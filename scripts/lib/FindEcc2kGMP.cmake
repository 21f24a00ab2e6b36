# Finds GMP with its C++ classes, as the target ecc2k::gmp. GMP has no CMake package of its own, and this module has a
# name of ours because it is installed with the library, whose users may have a FindGMP that differs.
find_path(GMP_INCLUDE_DIR gmpxx.h)
find_library(GMP_LIBRARY gmp)
find_library(GMPXX_LIBRARY gmpxx)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Ecc2kGMP REQUIRED_VARS GMP_LIBRARY GMPXX_LIBRARY GMP_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install GMP with gmpxx.h (libgmp-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")

if(Ecc2kGMP_FOUND AND NOT TARGET ecc2k::gmp)
  add_library(ecc2k::gmp INTERFACE IMPORTED)
  target_include_directories(ecc2k::gmp INTERFACE "${GMP_INCLUDE_DIR}")
  target_link_libraries(ecc2k::gmp INTERFACE "${GMPXX_LIBRARY}" "${GMP_LIBRARY}")
endif()
