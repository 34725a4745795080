bin_PROGRAMS += bin/noughts-check
bin_noughts_check_SOURCES = \
	tools/check/checker.c \
	tools/check/checker.h \
	tools/check/conversation.c \
	tools/check/conversation.h \
	tools/check/diagnose.c \
	tools/check/diagnose_silence.c \
	tools/check/diagnosis.h \
	tools/check/dialect_writer.c \
	tools/check/dialect_writer.h \
	tools/check/learn.c \
	tools/check/logged_socket.c \
	tools/check/logged_socket.h \
	tools/check/main.c \
	tools/check/name_check.c \
	tools/check/name_check.h \
	tools/check/planner.c \
	tools/check/planner.h \
	tools/check/probes.c \
	tools/check/probes.h \
	tools/check/report.c \
	tools/check/report.h \
	tools/check/series_test.c \
	tools/check/series_test.h
bin_noughts_check_LDADD = $(NET_LINK)

dist_man_MANS += man/noughts-check.1 man/noughts-dialect.5
