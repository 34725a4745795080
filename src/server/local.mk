noinst_LIBRARIES += src/libserver.a
src_libserver_a_SOURCES = \
	src/server/server.h
