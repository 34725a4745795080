/* What a server tells its operator. Libraries only report; the program decides where that goes,
 * with g_log_set_writer_func(). */
#pragma once

#include <glib.h>

/* The field that holds a line's kind: a constant such as "series-ended". */
#define LOG_EVENT_FIELD "NOUGHTS_EVENT"

typedef enum {
    LOG_KIND_ERROR = 3, /* The numbers are syslog's priorities. */
    LOG_KIND_WARNING = 4,
    LOG_KIND_INFO = 6,
    LOG_KIND_TRACE = 7,
} LogKind;

/* Safe from any thread. Pass a peer's bytes through text_escape() first. */
void log_event(LogKind kind, const char *event, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whom a line is about. Either may be NULL. */
typedef struct {
    const char *name;
    const char *address;
} LogClient;

/* For a line that a client causes, so that one client's flood need not hide another's lines. */
void log_client_event(LogKind kind, const char *event, LogClient client, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

typedef struct {
    LogKind kind;
    const char *event; /* "library" for lines from GLib and other libraries. */
    const char *message;
    LogClient client;
} LogLine;

/* For a writer function: the line in GLib's fields. */
LogLine log_line_from_fields(const GLogField *fields, gsize n_fields);

/* For programs that embed a server and have their own screen: only the kinds up to `most`
 * reach standard error. */
void log_show_only(LogKind most);
