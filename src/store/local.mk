noinst_LIBRARIES += src/libstore.a
src_libstore_a_SOURCES = \
	src/store/backup.c \
	src/store/db.c \
	src/store/db.h \
	src/store/files.c \
	src/store/files.h \
	src/store/finder.c \
	src/store/finder.h \
	src/store/glicko.c \
	src/store/glicko.h \
	src/store/ladder.c \
	src/store/ladder.h \
	src/store/ledger.c \
	src/store/ledger.h \
	src/store/match_row.c \
	src/store/match_row.h \
	src/store/reader.c \
	src/store/reader.h \
	src/store/reader_private.h \
	src/store/schema.c \
	src/store/schema.h \
	src/store/spans.c \
	src/store/spans.h \
	src/store/store.c \
	src/store/store.h \
	src/store/store_private.h \
	src/store/upkeep.h \
	src/store/verify.c \
	src/store/writer.c
