noinst_LIBRARIES += tools/ctl/libclasslist.a
tools_ctl_libclasslist_a_SOURCES = \
	tools/ctl/class_columns.c \
	tools/ctl/class_columns.h \
	tools/ctl/class_list.c \
	tools/ctl/class_list.h \
	tools/ctl/line_notes.c \
	tools/ctl/line_notes.h

bin_PROGRAMS += bin/noughtsctl
bin_noughtsctl_SOURCES = \
	tools/ctl/bans.c \
	tools/ctl/ctl.c \
	tools/ctl/ctl.h \
	tools/ctl/find_state.c \
	tools/ctl/find_state.h \
	tools/ctl/tournaments.c \
	tools/ctl/main.c \
	tools/ctl/players.c \
	tools/ctl/grades.c \
	tools/ctl/import.c \
	tools/ctl/local_time.c \
	tools/ctl/local_time.h \
	tools/ctl/name_list.c \
	tools/ctl/name_list.h \
	tools/ctl/registrations.c \
	tools/ctl/registrations.h \
	tools/ctl/daemon_commands.c \
	tools/ctl/backup_verify.c
bin_noughtsctl_LDADD = tools/ctl/libclasslist.a src/libdaemon.a $(STORE_LINK)

dist_man_MANS += man/noughtsctl.1
