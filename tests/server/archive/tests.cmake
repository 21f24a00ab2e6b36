target_sources(server_test PRIVATE archive/archive_test.cpp)
ecc2k_add_pytest(archive/test_archive.py LABELS long)
