noinst_LIBRARIES += src/libweb.a
src_libweb_a_SOURCES = \
	src/web/access.c \
	src/web/access.h \
	src/web/match_json.c \
	src/web/match_json.h \
	src/web/reviews.c \
	src/web/reviews.h \
	src/web/state.c \
	src/web/state.h \
	src/web/web.c \
	src/web/web.h

dist_man_MANS += man/noughts-http.7
