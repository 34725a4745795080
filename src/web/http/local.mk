src_libweb_a_SOURCES += \
	src/web/http/http_error.c \
	src/web/http/http_error.h \
	src/web/http/http_server.c \
	src/web/http/http_server.h \
	src/web/http/request.c \
	src/web/http/request.h \
	src/web/http/response.h \
	src/web/http/response_writer.c \
	src/web/http/response_writer.h \
	src/web/http/scheduler.c \
	src/web/http/scheduler.h
