noinst_LIBRARIES += src/libdaemon.a
src_libdaemon_a_SOURCES = \
	src/daemon/config_file.c \
	src/daemon/config_file.h \
	src/daemon/control.c \
	src/daemon/control.h \
	src/daemon/control_bans.c \
	src/daemon/control_players.c \
	src/daemon/control_request.c \
	src/daemon/control_request.h \
	src/daemon/control_tournaments.c \
	src/daemon/control_socket.c \
	src/daemon/control_socket.h \
	src/daemon/log_queue.c \
	src/daemon/log_queue.h \
	src/daemon/log_writer.c \
	src/daemon/log_writer.h \
	src/daemon/ports.c \
	src/daemon/ports.h \
	src/daemon/registration_request.c \
	src/daemon/registration_request.h \
	src/daemon/setting_kinds.c \
	src/daemon/setting_kinds.h \
	src/daemon/settings.c \
	src/daemon/settings.h \
	src/daemon/state_dir.c \
	src/daemon/state_dir.h

DAEMON_LINK = src/libdaemon.a $(SERVER_LINK) $(SYSTEMD_LIBS)

bin_PROGRAMS += bin/noughtsd
bin_noughtsd_SOURCES = src/daemon/main.c
bin_noughtsd_LDADD = $(DAEMON_LINK)

dist_man_MANS += man/noughtsd.8 man/noughtsd.conf.5
