unit_tests += tests/web/http_server.test
tests_web_http_server_test_SOURCES = tests/web/http_server.c
tests_web_http_server_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/feeds.test
tests_web_feeds_test_SOURCES = tests/web/feeds.c
tests_web_feeds_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/turns.test
tests_web_turns_test_SOURCES = tests/web/turns.c
tests_web_turns_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/update_queue.test
tests_web_update_queue_test_SOURCES = tests/web/update_queue.c
tests_web_update_queue_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/parameters.test
tests_web_parameters_test_SOURCES = tests/web/parameters.c
tests_web_parameters_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

unit_tests += tests/web/match_updates.test
tests_web_match_updates_test_SOURCES = tests/web/match_updates.c
tests_web_match_updates_test_LDADD = $(CHECK_LINK) $(WEB_LINK)

program_tests += \
	tests/web/events.py \
	tests/web/lists.py \
	tests/web/man_examples.py \
	tests/web/page.py \
	tests/web/page_use.py \
	tests/web/play_chromium.py \
	tests/web/play_firefox.py \
	tests/web/proxy.py \
	tests/web/reviews.py \
	tests/web/routes.py \
	tests/web/schema.py \
	tests/web/transport.py \
	tests/web/websocket.py
EXTRA_DIST += tests/support/websocket_player.py tests/web/firefox.py tests/web/nginx.py \
	tests/web/play_rig.py
EXTRA_DIST += tests/web/browser.py tests/web/fixtures.py tests/web/page_case.py
