ecc2k_add_test(common_tests
  SOURCES campaign_test.cpp circuits_test.cpp curve_test.cpp field_test.cpp files_test.cpp instance_file_test.cpp
          integer_test.cpp normal_basis_test.cpp protocol_test.cpp replay_test.cpp text_test.cpp
  LIBRARIES ecc2k_test_support OpenSSL::Crypto)

find_package(rapidcheck REQUIRED)
ecc2k_add_test(property_tests SOURCES properties_test.cpp LIBRARIES ecc2k_test_support rapidcheck_gtest)

# Millions of operations would take minutes under the sanitizers, which see the same code in the tests above.
if(NOT ECC2K_SANITIZE)
  ecc2k_add_test(exhaustive_tests SOURCES exhaustive_test.cpp LIBRARIES ecc2k_test_support)
endif()
