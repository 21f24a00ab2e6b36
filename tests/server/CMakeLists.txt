ecc2k_add_test(server_test
  SOURCES address_test.cpp auditor_test.cpp inbox_test.cpp plan_test.cpp resolver_test.cpp store_test.cpp sweeper_test.cpp
  LIBRARIES ecc2k_server ecc2k_test_support
  PREFIX server/)
# Another PostgreSQL may not read this one's files.
string(MD5 installation "${ECC2K_INITDB}")
target_compile_definitions(server_test PRIVATE ECC2K_EMPTY_CLUSTER="${CMAKE_CURRENT_BINARY_DIR}/empty-${installation}")

ecc2k_add_pytest(test_server_bench.py LABELS slow)
ecc2k_add_pytest(test_server_calc.py LABELS long)
ecc2k_add_pytest(test_server_commands.py)
ecc2k_add_pytest(test_server_contributors.py LABELS long)
ecc2k_add_pytest(test_server_database.py LABELS long)
ecc2k_add_pytest(test_server_http.py)
ecc2k_add_pytest(test_server_kills.py LABELS long)
ecc2k_add_pytest(test_server_lifecycle.py LABELS long)
ecc2k_add_pytest(test_server_spread.py LABELS long)

include(archive/tests.cmake)
include(service/tests.cmake)
include(watch/tests.cmake)
