noinst_LIBRARIES += src/libserver.a
src_libserver_a_SOURCES = \
	src/server/admission.c \
	src/server/internal.h \
	src/server/server.c \
	src/server/server.h \
	src/server/visitor.c \
	src/server/wiring.c
