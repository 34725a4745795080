noinst_LIBRARIES += src/libnet.a
src_libnet_a_SOURCES = \
	src/net/connection.c \
	src/net/connection.h \
	src/net/listener.c \
	src/net/listener.h \
	src/net/interfaces.c \
	src/net/interfaces.h \
	src/net/reactor.c \
	src/net/reactor.h \
	src/net/socket.c \
	src/net/socket.h \
	src/net/tls.c \
	src/net/tls.h \
	src/net/tls_client.c \
	src/net/tls_private.h \
	src/net/tls_server.c \
	src/net/transport.h \
	src/net/websocket.c \
	src/net/websocket.h
