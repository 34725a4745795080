# Each target is a test that replays its corpus. tools/fuzz links the same program with libFuzzer,
# whose main() then keeps the one in replay.c from being taken out of the library.

check_LIBRARIES += tools/fuzzers/libsupport.a
tools_fuzzers_libsupport_a_SOURCES = \
	tools/fuzzers/support/fuzz.c \
	tools/fuzzers/support/fuzz.h \
	tools/fuzzers/support/naive.c \
	tools/fuzzers/support/naive.h \
	tools/fuzzers/support/replay.c \
	tools/fuzzers/support/steps.c \
	tools/fuzzers/support/steps.h \
	tools/fuzzers/simulation/invariants.c \
	tools/fuzzers/simulation/match_log.c \
	tools/fuzzers/simulation/output_checks.c \
	tools/fuzzers/simulation/restarts.c \
	tools/fuzzers/simulation/simulation.c \
	tools/fuzzers/simulation/simulation.h

FUZZ_LINK = tools/fuzzers/libsupport.a $(PROTO_LINK)

unit_tests += tools/fuzzers/auto.test
tools_fuzzers_auto_test_SOURCES = tools/fuzzers/auto.c
tools_fuzzers_auto_test_LDADD = $(FUZZ_LINK)

unit_tests += tools/fuzzers/between.test
tools_fuzzers_between_test_SOURCES = \
	tools/fuzzers/between.c tools/fuzzers/support/transcript_text.c
tools_fuzzers_between_test_LDADD = tools/check/libanalysis.a $(FUZZ_LINK)

unit_tests += tools/fuzzers/bot.test
tools_fuzzers_bot_test_SOURCES = \
	tools/fuzzers/bot.c tools/fuzzers/support/fake_process.c tools/fuzzers/support/fake_process.h
tools_fuzzers_bot_test_LDADD = $(PLAYER_LINK) $(FUZZ_LINK)

unit_tests += tools/fuzzers/classlist.test
tools_fuzzers_classlist_test_SOURCES = tools/fuzzers/classlist.c
tools_fuzzers_classlist_test_LDADD = tools/ctl/libclasslist.a $(FUZZ_LINK)

unit_tests += tools/fuzzers/client.test
tools_fuzzers_client_test_SOURCES = tools/fuzzers/client.c
tools_fuzzers_client_test_LDADD = src/libclient.a $(FUZZ_LINK) $(NET_LINK)

unit_tests += tools/fuzzers/config.test
tools_fuzzers_config_test_SOURCES = tools/fuzzers/config.c
tools_fuzzers_config_test_LDADD = src/libdaemon.a $(FUZZ_LINK) $(NET_LINK)

unit_tests += tools/fuzzers/dialect.test
tools_fuzzers_dialect_test_SOURCES = tools/fuzzers/dialect.c
tools_fuzzers_dialect_test_LDADD = $(FUZZ_LINK)

unit_tests += tools/fuzzers/hub.test
tools_fuzzers_hub_test_SOURCES = tools/fuzzers/hub.c
tools_fuzzers_hub_test_LDADD = $(FUZZ_LINK)

unit_tests += tools/fuzzers/query.test
tools_fuzzers_query_test_SOURCES = tools/fuzzers/query.c
tools_fuzzers_query_test_LDADD = src/libweb.a $(FUZZ_LINK)

unit_tests += tools/fuzzers/rules.test
tools_fuzzers_rules_test_SOURCES = tools/fuzzers/rules.c
tools_fuzzers_rules_test_LDADD = $(FUZZ_LINK)

unit_tests += tools/fuzzers/websocket.test
tools_fuzzers_websocket_test_SOURCES = tools/fuzzers/websocket.c
tools_fuzzers_websocket_test_LDADD = $(FUZZ_LINK) $(NET_LINK)

unit_tests += tools/fuzzers/worker.test
tools_fuzzers_worker_test_SOURCES = tools/fuzzers/worker.c
tools_fuzzers_worker_test_LDADD = bots/libarena.a $(FUZZ_LINK)

program_tests += tests/project/fuzz_command.py

EXTRA_DIST += man/noughts-fuzz.1 tools/fuzz tools/fuzzers/bugs \
	tools/fuzzers/corpus tools/fuzzers/dictionaries
