noinst_LIBRARIES += src/libweb.a
src_libweb_a_SOURCES = \
	src/web/web.h

src_libai_a_SOURCES += src/ai/review.c src/ai/review.h
