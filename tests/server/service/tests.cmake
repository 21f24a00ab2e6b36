target_sources(server_test PRIVATE service/sharing_test.cpp)
ecc2k_add_pytest(service/test_connections.py LABELS long)
ecc2k_add_pytest(service/test_access.py)
