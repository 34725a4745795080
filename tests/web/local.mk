unit_tests += tests/web/review.test
tests_web_review_test_SOURCES = tests/web/review.c
tests_web_review_test_LDADD = $(CHECK_LINK) $(CORE_LINK)

unit_tests += tests/web/http_server.test
tests_web_http_server_test_SOURCES = tests/web/http_server.c
tests_web_http_server_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/mailbox.test
tests_web_mailbox_test_SOURCES = tests/web/mailbox.c
tests_web_mailbox_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/parameters.test
tests_web_parameters_test_SOURCES = tests/web/parameters.c
tests_web_parameters_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/storeless.test
tests_web_storeless_test_SOURCES = tests/web/storeless.c
tests_web_storeless_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

program_tests += \
	tests/web/events.py \
	tests/web/lists.py \
	tests/web/manual.py \
	tests/web/page.py \
	tests/web/routes.py \
	tests/web/schema.py \
	tests/web/transport.py
EXTRA_DIST += tests/web/browser.py tests/web/spectating.py
