/* What an outside program writes to standard error: the tail in memory, and a capped file. */
#pragma once

#include <glib.h>

typedef struct StderrLog StderrLog;

/* A part of a log, on its way to a file that another process keeps. */
typedef struct {
    const char *name;
    guint64 match_id; /* 0 before the first. */
    gboolean is_note;
    const char *bytes; /* Of a note, a C string. */
    size_t length;
} LogPiece;

typedef struct {
    void (*take)(void *data, const LogPiece *piece);
    void *data;
} LogSink;

/* Appends to DIRECTORY/NAME.log, and makes the directory. With NULL, keeps only the tail. */
StderrLog *stderr_log_new(const char *directory, const char *name, GError **error);
/* Keeps the tail, and hands the sink what would go into the file. */
StderrLog *stderr_log_new_forwarded(const LogSink *sink, const char *name);
void stderr_log_free(StderrLog *log);

/* Writes what another log has forwarded. */
void stderr_log_add_piece(StderrLog *log, const LogPiece *piece);

void stderr_log_begin_match(StderrLog *log, guint64 match_id);
void stderr_log_add(StderrLog *log, const char *bytes, size_t length);
/* A line of our own in the file, whatever the cap on this match. */
void stderr_log_note(StderrLog *log, const char *text);

/* The last lines, printable, each ending in LF. */
char *stderr_log_tail(const StderrLog *log);
void stderr_log_forget_tail(StderrLog *log);
