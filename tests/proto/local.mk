unit_tests += tests/proto/conversations.test
tests_proto_conversations_test_SOURCES = \
	tests/proto/conversations.c tests/proto/rig.c tests/proto/rig.h
tests_proto_conversations_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
EXTRA_DIST += tests/proto/conversations

unit_tests += tests/proto/floods.test
tests_proto_floods_test_SOURCES = tests/proto/floods.c tests/proto/rig.c tests/proto/rig.h
tests_proto_floods_test_LDADD = $(CHECK_LINK) $(PROTO_LINK)
