#include "tools/fuzzers/support/transcript_text.h"

#define PAUSE_MS 300
#define WAIT_MS 5000

Transcript *transcript_from_text(const char *text, size_t length)
{
    Transcript *transcript = transcript_new();
    g_autoptr(GString) bytes = g_string_new(NULL);
    gint64 at_ms = 0;
    for (size_t i = 0; i < length; i++) {
        char kind = text[i];
        g_string_truncate(bytes, 0);
        while (++i < length && text[i] != '|' && text[i] != '\n')
            g_string_append_c(bytes, text[i] == '$' ? '\n' : text[i]);
        at_ms += kind == 'w' ? WAIT_MS : g_ascii_isupper(kind) ? 1 : PAUSE_MS;
        if (kind != 'w')
            transcript_add(transcript, g_ascii_tolower(kind) == 'h' ? SIDE_HOST : SIDE_CLIENT,
                           at_ms, bytes->str, bytes->len);
    }
    return transcript;
}
