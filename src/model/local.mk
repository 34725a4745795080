noinst_LIBRARIES += src/libmodel.a
src_libmodel_a_SOURCES = \
	src/model/ban_list.c \
	src/model/ban_list.h \
	src/model/cli_match.c \
	src/model/cli_match.h \
	src/model/lab_series.c \
	src/model/lab_series.h \
	src/model/level.c \
	src/model/level.h \
	src/model/match.c \
	src/model/match.h \
	src/model/match_words.c \
	src/model/match_words.h \
	src/model/move_list.c \
	src/model/move_list.h \
	src/model/move_notes.c \
	src/model/move_notes.h \
	src/model/refusal.c \
	src/model/refusal.h \
	src/model/saved_match.h \
	src/model/seek.c \
	src/model/seek.h \
	src/model/series_stats.c \
	src/model/series_stats.h \
	src/model/time_control.c \
	src/model/time_control.h
