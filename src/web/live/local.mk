src_libweb_a_SOURCES += \
	src/web/live/feeds.c \
	src/web/live/feeds.h \
	src/web/live/match_table.c \
	src/web/live/match_table.h \
	src/web/live/update_queue.c \
	src/web/live/update_queue.h
