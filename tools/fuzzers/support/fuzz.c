#include "tools/fuzzers/support/fuzz.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_fail(const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *claim = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *escaped = text_escape(claim, -1);
    fprintf(stderr, "BROKEN: %s (%s)\n", escaped, place);
    abort();
}

void fuzz_trace(const char *label, const char *bytes, gssize length)
{
    if (!g_getenv("NOUGHTS_FUZZ_TRACE"))
        return;
    g_autofree char *escaped = text_escape(bytes, length);
    fprintf(stderr, "%s %s\n", label, escaped);
}

gboolean is_printable(const char *text)
{
    while (g_unichar_isprint(g_utf8_get_char_validated(text, -1)))
        text = g_utf8_next_char(text);
    return !*text;
}

void expect_file_error(const GError *error, const char *path)
{
    EXPECT(error, "a refused file gets an error");
    const char *message = error->message;
    fuzz_trace("refused:", message, -1);
    EXPECT(g_str_has_prefix(message, path), "an error names its file: %s", message);
    EXPECT(g_utf8_validate(message, -1, NULL), "an error is UTF-8: %s", message);
    for (const char *c = message; *c; c = g_utf8_next_char(c))
        EXPECT(!g_unichar_iscntrl(g_utf8_get_char(c)), "an error is safe to show: %s", message);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    fuzz_one((const char *)data, size);
    return 0;
}
