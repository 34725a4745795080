noinst_LIBRARIES += src/libclient.a
src_libclient_a_SOURCES =
