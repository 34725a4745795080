noinst_LIBRARIES += src/libweb.a
src_libweb_a_SOURCES = \
	src/web/web.h
