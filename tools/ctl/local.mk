bin_PROGRAMS += bin/noughtsctl
bin_noughtsctl_SOURCES = \
	tools/ctl/ctl.c \
	tools/ctl/ctl.h \
	tools/ctl/find_state.c \
	tools/ctl/find_state.h \
	tools/ctl/main.c \
	tools/ctl/players.c \
	tools/ctl/roster.c \
	tools/ctl/roster.h \
	tools/ctl/daemon_commands.c \
	tools/ctl/backup_verify.c
bin_noughtsctl_LDADD = src/libdaemon.a $(STORE_LINK)

dist_man_MANS += man/noughtsctl.1
