noinst_LIBRARIES += src/libserver.a
src_libserver_a_SOURCES = \
	src/server/admission.c \
	src/server/browsers.c \
	src/server/callbacks.c \
	src/server/client_checks.c \
	src/server/name_lookup.c \
	src/server/name_lookup.h \
	src/server/player_connection.c \
	src/server/restart.c \
	src/server/tournaments.c \
	src/server/server.c \
	src/server/server.h \
	src/server/server_private.h
