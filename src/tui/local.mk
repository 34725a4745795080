noinst_LIBRARIES += src/libtui.a
src_libtui_a_SOURCES = \
	src/tui/activities.h \
	src/tui/board_words.c \
	src/tui/board_words.h \
	src/tui/canvas.c \
	src/tui/canvas.h \
	src/tui/challenges.c \
	src/tui/challenges.h \
	src/tui/draw_board.c \
	src/tui/draw_board.h \
	src/tui/draw_match.c \
	src/tui/draw_page.c \
	src/tui/eight_lab.c \
	src/tui/eight_lab.h \
	src/tui/front.c \
	src/tui/front.h \
	src/tui/grid.c \
	src/tui/grid.h \
	src/tui/held_errors.c \
	src/tui/held_errors.h \
	src/tui/host.c \
	src/tui/invitation.c \
	src/tui/invitation.h \
	src/tui/join.c \
	src/tui/join.h \
	src/tui/last_join.c \
	src/tui/last_join.h \
	src/tui/line_reader.c \
	src/tui/line_reader.h \
	src/tui/link.c \
	src/tui/link.h \
	src/tui/local.c \
	src/tui/pictures.c \
	src/tui/pictures.h \
	src/tui/plain.c \
	src/tui/plain.h \
	src/tui/play.c \
	src/tui/replay.c \
	src/tui/scene.c \
	src/tui/scene.h \
	src/tui/screen.c \
	src/tui/screen.h \
	src/tui/screen_draw.c \
	src/tui/screen_keys.c \
	src/tui/screen_parts.h \
	src/tui/series.c \
	src/tui/series.h \
	src/tui/start.c \
	src/tui/stored_match.c \
	src/tui/stored_match.h \
	src/tui/suspend.c \
	src/tui/suspend.h \
	src/tui/watch.c

TUI_LINK = src/libtui.a src/libclient.a $(SERVER_LINK) $(CURSES_LIBS)

bin_PROGRAMS += bin/noughts
bin_noughts_SOURCES = src/tui/main.c
bin_noughts_LDADD = $(TUI_LINK)

dist_man_MANS += man/noughts.1
