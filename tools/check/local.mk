bin_PROGRAMS += bin/noughts-check
bin_noughts_check_SOURCES = \
	tools/check/blame.c \
	tools/check/dialect_text.c \
	tools/check/dialect_text.h \
	tools/check/exam.c \
	tools/check/exam.h \
	tools/check/learn.c \
	tools/check/learn.h \
	tools/check/main.c \
	tools/check/probes.c \
	tools/check/probes.h \
	tools/check/report.c \
	tools/check/report.h \
	tools/check/steer.c \
	tools/check/steer.h \
	tools/check/talk.c \
	tools/check/talk.h \
	tools/check/visit.c \
	tools/check/visit.h \
	tools/check/wire.c \
	tools/check/wire.h
bin_noughts_check_LDADD = $(NET_LINK)

dist_man_MANS += man/noughts-check.1 man/noughts-dialect.5
