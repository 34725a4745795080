src_libweb_a_SOURCES += src/web/page/embedded.h
nodist_src_libweb_a_SOURCES = src/web/page/embedded.c

embedded_files = \
	src/web/openapi.json \
	src/web/page/api.js \
	src/web/page/board.css \
	src/web/page/board.js \
	src/web/page/clocks.js \
	src/web/page/dom.js \
	src/web/page/feed.js \
	src/web/page/home.js \
	src/web/page/icon.svg \
	src/web/page/index.html \
	src/web/page/lab.js \
	src/web/page/labels.js \
	src/web/page/lists.js \
	src/web/page/live_boards.css \
	src/web/page/live_boards.js \
	src/web/page/long_list.js \
	src/web/page/main.js \
	src/web/page/match.js \
	src/web/page/memory.js \
	src/web/page/pairings.js \
	src/web/page/play.css \
	src/web/page/play.js \
	src/web/page/play_board.js \
	src/web/page/play_client.js \
	src/web/page/play_form.js \
	src/web/page/play_link.js \
	src/web/page/play_match.js \
	src/web/page/play_news.js \
	src/web/page/play_socket.js \
	src/web/page/play_waiting.js \
	src/web/page/player.js \
	src/web/page/rating_chart.js \
	src/web/page/review_chart.css \
	src/web/page/review_chart.js \
	src/web/page/style.css \
	src/web/page/tournament.css \
	src/web/page/tournament.js

src/web/page/embedded.c: src/web/page/embed.sh $(embedded_files)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		(cd $(srcdir) && $(SHELL) src/web/page/embed.sh $(embedded_files)) >$@.new && mv $@.new $@
CLEANFILES += src/web/page/embedded.c
EXTRA_DIST += src/web/page/embed.sh $(embedded_files) \
	src/web/page/.eslintrc.json src/web/page/tsconfig.json src/web/page/types.d.ts
