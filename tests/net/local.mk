unit_tests += tests/net/connections.test
tests_net_connections_test_SOURCES = tests/net/connections.c
tests_net_connections_test_LDADD = $(CHECK_LINK) $(NET_LINK)
