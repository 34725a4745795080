unit_tests += tests/daemon/config.test tests/daemon/log_queue.test
tests_daemon_config_test_SOURCES = tests/daemon/config.c
tests_daemon_config_test_LDADD = $(CHECK_LINK) $(DAEMON_LINK)
tests_daemon_log_queue_test_SOURCES = tests/daemon/log_queue.c
tests_daemon_log_queue_test_LDADD = $(CHECK_LINK) $(DAEMON_LINK)

program_tests += \
	tests/daemon/addresses.py \
	tests/daemon/clocks.py \
	tests/daemon/completion.py \
	tests/daemon/limits.py \
	tests/daemon/log.py \
	tests/daemon/options.py \
	tests/daemon/restarts.py \
	tests/daemon/runaways.py \
	tests/daemon/setup_script.py \
	tests/daemon/signals.py \
	tests/daemon/tournaments.py \
	tests/daemon/spelling.py \
	tests/daemon/systemd.py tests/daemon/tls.py

EXTRA_DIST += tests/daemon/installed.py tests/daemon/threads.py tests/daemon/threads.supp
