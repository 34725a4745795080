# `make check` only builds it. docs/performance.md has its command.
check_PROGRAMS += bin/train-connect4
bin_train_connect4_SOURCES = tools/train/connect4/main.c
bin_train_connect4_LDADD = $(CORE_LINK)
