# `make check` only builds it. docs/performance.md has the command that made the weights.
check_PROGRAMS += bin/train-ultimate
train_ultimate_sources = \
	tools/train/ultimate/learner.c \
	tools/train/ultimate/learner.h \
	tools/train/ultimate/self_play.c \
	tools/train/ultimate/self_play.h
bin_train_ultimate_SOURCES = tools/train/ultimate/main.c $(train_ultimate_sources)
bin_train_ultimate_LDADD = $(CORE_LINK)
