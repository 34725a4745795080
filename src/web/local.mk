noinst_LIBRARIES += src/libweb.a
src_libweb_a_SOURCES = \
	src/web/archive.h \
	src/web/archive_memory.c \
	src/web/archive_stored.c \
	src/web/files.h \
	src/web/match_json.c \
	src/web/match_json.h \
	src/web/web.c \
	src/web/web.h
nodist_src_libweb_a_SOURCES = src/web/files.c

web_files = \
	src/web/openapi.json \
	src/web/page/api.js \
	src/web/page/board.css \
	src/web/page/board.js \
	src/web/page/dom.js \
	src/web/page/feed.js \
	src/web/page/home.js \
	src/web/page/icon.svg \
	src/web/page/index.html \
	src/web/page/main.js \
	src/web/page/match.js \
	src/web/page/player.js \
	src/web/page/plot.js \
	src/web/page/style.css \
	src/web/page/wall.js \
	src/web/page/words.js

src/web/files.c: src/web/embed.sh $(web_files)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		(cd $(srcdir) && $(SHELL) src/web/embed.sh $(web_files)) >$@.new && mv $@.new $@
CLEANFILES += src/web/files.c
EXTRA_DIST += src/web/embed.sh $(web_files) \
	src/web/page/.eslintrc.json src/web/page/tsconfig.json src/web/page/types.d.ts

dist_man_MANS += man/noughts-http.7
