noinst_LIBRARIES += src/libclient.a
src_libclient_a_SOURCES = \
	src/client/client.c src/client/client.h \
	src/client/protocol.c src/client/protocol.h src/client/protocol_private.h \
	src/client/event.h \
	src/client/full_private.h src/client/full_lines.c src/client/full_connection.c src/client/full_requests.c \
	src/client/full_resume.c src/client/full_tournament.c \
	src/client/http_get.c src/client/http_get.h \
	src/client/lab.c \
	src/client/options.c src/client/options.h \
	src/client/token_file.c src/client/token_file.h
