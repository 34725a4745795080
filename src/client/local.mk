noinst_LIBRARIES += src/libclient.a
src_libclient_a_SOURCES = \
	src/client/client.h \
	src/client/event.h \
	src/client/options.h
