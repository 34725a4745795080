unit_tests += tests/tui/parts.test
tests_tui_parts_test_SOURCES = tests/tui/parts.c
tests_tui_parts_test_LDADD = $(CHECK_LINK) $(TUI_LINK)

program_tests += \
	tests/tui/analyse.py \
	tests/tui/full_screen.py \
	tests/tui/full_screen_network.py \
	tests/tui/plain_host.py \
	tests/tui/plain_local.py \
	tests/tui/plain_play.py \
	tests/tui/plain_watch.py

EXTRA_DIST += tests/tui/rig.py tests/tui/eight-1.txt tests/tui/eight-2.txt
