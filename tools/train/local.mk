# `make check` only builds it. docs/performance.md has the command that made the weights.
check_PROGRAMS += bin/train-ultimate
train_sources = \
	tools/train/learner.c \
	tools/train/learner.h \
	tools/train/self_play.c \
	tools/train/self_play.h
bin_train_ultimate_SOURCES = tools/train/main.c $(train_sources)
bin_train_ultimate_LDADD = $(CORE_LINK)
