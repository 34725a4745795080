noinst_LIBRARIES += src/libweb.a
src_libweb_a_SOURCES = \
	src/web/archive.h \
	src/web/archive_memory.c \
	src/web/archive_stored.c \
	src/web/door.c \
	src/web/door.h \
	src/web/feeds.c \
	src/web/feeds.h \
	src/web/files.h \
	src/web/http.c \
	src/web/http.h \
	src/web/list.c \
	src/web/list.h \
	src/web/mailbox.c \
	src/web/mailbox.h \
	src/web/match_json.c \
	src/web/match_json.h \
	src/web/problem.c \
	src/web/problem.h \
	src/web/query.c \
	src/web/query.h \
	src/web/route_files.c \
	src/web/route_match.c \
	src/web/route_matches.c \
	src/web/route_metrics.c \
	src/web/route_players.c \
	src/web/route_status.c \
	src/web/shelf.c \
	src/web/shelf.h \
	src/web/site.c \
	src/web/site.h \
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

src_libai_a_SOURCES += src/ai/review.c src/ai/review.h

dist_man_MANS += man/noughts-http.7
