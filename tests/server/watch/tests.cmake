ecc2k_add_pytest(watch/test_planning.py)
ecc2k_add_pytest(watch/test_watching.py LABELS long)
