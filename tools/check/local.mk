# What is learnt from transcripts, with no I/O, so that tests and a fuzzer can link it.
noinst_LIBRARIES += tools/check/libanalysis.a
tools_check_libanalysis_a_SOURCES = \
	tools/check/cell_words.c \
	tools/check/cell_words.h \
	tools/check/dialect_writer.c \
	tools/check/dialect_writer.h \
	tools/check/infer.c \
	tools/check/infer.h \
	tools/check/name_marks.c \
	tools/check/name_marks.h \
	tools/check/numbering.c \
	tools/check/numbering.h \
	tools/check/replay.c \
	tools/check/replay.h \
	tools/check/saving.c \
	tools/check/saving.h \
	tools/check/segment.c \
	tools/check/segment.h \
	tools/check/transcript.c \
	tools/check/transcript.h \
	tools/check/verdict.c \
	tools/check/verdict.h \
	tools/check/warnings.c \
	tools/check/warnings.h

bin_PROGRAMS += bin/noughts-check
bin_noughts_check_SOURCES = \
	tools/check/between.c \
	tools/check/between.h \
	tools/check/checker.c \
	tools/check/checker.h \
	tools/check/conversation.c \
	tools/check/conversation.h \
	tools/check/diagnose.c \
	tools/check/diagnose_silence.c \
	tools/check/diagnosis.h \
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
	tools/check/relay.c \
	tools/check/relay.h \
	tools/check/report.c \
	tools/check/report.h \
	tools/check/series_test.c \
	tools/check/series_test.h
bin_noughts_check_LDADD = tools/check/libanalysis.a $(NET_LINK)

dist_man_MANS += man/noughts-check.1 man/noughts-dialect.5
