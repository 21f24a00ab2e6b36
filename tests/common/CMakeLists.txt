ecc2k_add_test(common_tests
  SOURCES campaign_test.cpp circuits_test.cpp curve_test.cpp field_test.cpp files_test.cpp instance_file_test.cpp
          integer_test.cpp normal_basis_test.cpp protocol_test.cpp replay_test.cpp text_test.cpp
  LIBRARIES ecc2k_test_support OpenSSL::Crypto)
