src_libweb_a_SOURCES += \
	src/web/http/exchange.c \
	src/web/http/exchange.h \
	src/web/http/http_server.c \
	src/web/http/http_server.h \
	src/web/http/problem.c \
	src/web/http/problem.h
