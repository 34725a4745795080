#include "base/log.h"

#include <stdio.h>
#include <string.h>

#define NAME_FIELD "NOUGHTS_NAME"
#define ADDRESS_FIELD "NOUGHTS_ADDRESS"

G_GNUC_PRINTF(4, 0)
static void log_line(LogKind kind, const char *event, LogClient client, const char *format,
                     va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    const char priority[] = {(char)('0' + kind), '\0'};
    const GLogField fields[] = {
        {"MESSAGE", message, -1},
        {"PRIORITY", priority, -1},
        {LOG_EVENT_FIELD, event, -1},
        {NAME_FIELD, client.name ?: "", -1},
        {ADDRESS_FIELD, client.address ?: "", -1},
    };
    /* GLib's own warning levels stay reserved for bugs, which the tests make fatal. */
    g_log_structured_array(G_LOG_LEVEL_INFO, fields, G_N_ELEMENTS(fields));
}

void log_event(LogKind kind, const char *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(kind, event, (LogClient){0}, format, arguments);
    va_end(arguments);
}

void log_client_event(LogKind kind, const char *event, LogClient client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(kind, event, client, format, arguments);
    va_end(arguments);
}

LogLine log_line_from_fields(const GLogField *fields, gsize n_fields)
{
    LogLine line = {.kind = LOG_KIND_WARNING, .event = "library", .message = ""};
    for (gsize i = 0; i < n_fields; i++) {
        const char *value = fields[i].value;
        if (strcmp(fields[i].key, "MESSAGE") == 0)
            line.message = value;
        else if (strcmp(fields[i].key, LOG_EVENT_FIELD) == 0)
            line.event = value;
        else if (strcmp(fields[i].key, "PRIORITY") == 0)
            line.kind = (LogKind)g_ascii_digit_value(*value);
        else if (strcmp(fields[i].key, NAME_FIELD) == 0 && *value)
            line.client.name = value;
        else if (strcmp(fields[i].key, ADDRESS_FIELD) == 0 && *value)
            line.client.address = value;
    }
    return line;
}

static GLogWriterOutput write_up_to_kind(GLogLevelFlags level, const GLogField *fields,
                                         gsize n_fields, gpointer most)
{
    if (!(level & G_LOG_LEVEL_INFO))
        return g_log_writer_default(level, fields, n_fields, NULL);
    LogLine line = log_line_from_fields(fields, n_fields);
    if ((int)line.kind <= GPOINTER_TO_INT(most))
        fprintf(stderr, "%s\n", line.message);
    return G_LOG_WRITER_HANDLED;
}

void log_show_only(LogKind most)
{
    g_log_set_writer_func(write_up_to_kind, GINT_TO_POINTER(most), NULL);
}
