noinst_LIBRARIES += src/libtui.a
src_libtui_a_SOURCES = \
	src/tui/activities/activities.h \
	src/tui/activities/challenges.c \
	src/tui/activities/host.c \
	src/tui/activities/host_connection.c \
	src/tui/activities/host_connection.h \
	src/tui/activities/invitation.c \
	src/tui/activities/invitation.h \
	src/tui/activities/join.c \
	src/tui/activities/join.h \
	src/tui/activities/last_join.c \
	src/tui/activities/last_join.h \
	src/tui/activities/local.c \
	src/tui/activities/play.c \
	src/tui/activities/play_series.c \
	src/tui/activities/play_series.h \
	src/tui/activities/replay.c \
	src/tui/activities/start.c \
	src/tui/activities/stored_match.c \
	src/tui/activities/stored_match.h \
	src/tui/activities/tournament.c \
	src/tui/activities/watch.c \
	src/tui/analyse.c \
	src/tui/analyse.h \
	src/tui/plain/board_words.c \
	src/tui/plain/board_words.h \
	src/tui/plain/line_reader.c \
	src/tui/plain/line_reader.h \
	src/tui/plain/plain.c \
	src/tui/plain/plain.h \
	src/tui/screen/board_cursor.c \
	src/tui/screen/board_cursor.h \
	src/tui/screen/canvas.c \
	src/tui/screen/canvas.h \
	src/tui/screen/draw_board.c \
	src/tui/screen/draw_board.h \
	src/tui/screen/draw_match.c \
	src/tui/screen/draw_page.c \
	src/tui/screen/pictures.c \
	src/tui/screen/pictures.h \
	src/tui/screen/screen.c \
	src/tui/screen/screen.h \
	src/tui/screen/screen_draw.c \
	src/tui/screen/screen_keys.c \
	src/tui/screen/screen_private.h \
	src/tui/screen/stderr_capture.c \
	src/tui/screen/stderr_capture.h \
	src/tui/screen/suspend.c \
	src/tui/screen/suspend.h \
	src/tui/stop_at.h \
	src/tui/ui.c \
	src/tui/ui.h \
	src/tui/ui_review.c \
	src/tui/ui_state.c \
	src/tui/ui_state.h

TUI_LINK = src/libtui.a src/libclient.a $(SERVER_LINK) $(CURSES_LIBS)

bin_PROGRAMS += bin/noughts
bin_noughts_SOURCES = src/tui/main.c
bin_noughts_LDADD = $(TUI_LINK)

dist_man_MANS += man/noughts.1
