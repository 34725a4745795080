noinst_LIBRARIES += src/libstore.a
src_libstore_a_SOURCES = \
	src/store/backup.c \
	src/store/backup.h \
	src/store/damage_check.c \
	src/store/damage_check.h \
	src/store/db.c \
	src/store/db.h \
	src/store/glicko.c \
	src/store/glicko.h \
	src/store/key_values.c \
	src/store/lab_series.c \
	src/store/lab_series.h \
	src/store/match_row.c \
	src/store/match_row.h \
	src/store/queued_write.h \
	src/store/read_matches.c \
	src/store/read_players.c \
	src/store/reader.h \
	src/store/registrations.c \
	src/store/restore.c \
	src/store/restore.h \
	src/store/results.c \
	src/store/results.h \
	src/store/saved_series.c \
	src/store/saved_series.h \
	src/store/schema.c \
	src/store/schema.h \
	src/store/state_files.c \
	src/store/state_files.h \
	src/store/store.c \
	src/store/store.h \
	src/store/store_private.h \
	src/store/verify.c \
	src/store/verify.h \
	src/store/writer.c
