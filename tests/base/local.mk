unit_tests += tests/base/parsing.test
tests_base_parsing_test_SOURCES = tests/base/parsing.c
tests_base_parsing_test_LDADD = $(CHECK_LINK) $(MODEL_LINK)

unit_tests += tests/base/formats.test
tests_base_formats_test_SOURCES = tests/base/formats.c
tests_base_formats_test_LDADD = $(CHECK_LINK) $(BASE_LINK)

unit_tests += tests/base/timers.test
tests_base_timers_test_SOURCES = tests/base/timers.c
tests_base_timers_test_LDADD = $(CHECK_LINK) $(BASE_LINK)

unit_tests += tests/base/csv_table.test
tests_base_csv_table_test_SOURCES = tests/base/csv_table.c
tests_base_csv_table_test_LDADD = $(CHECK_LINK) $(BASE_LINK)

unit_tests += tests/base/lab_code.test
tests_base_lab_code_test_SOURCES = tests/base/lab_code.c
tests_base_lab_code_test_LDADD = $(CHECK_LINK) $(BASE_LINK)
