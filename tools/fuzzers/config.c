/* The config file reader: a file is refused with its line, or else its settings print and read back
 * the same, however an editor saves it. */
#include "base/error.h"
#include "base/text_file.h"
#include "daemon/settings.h"
#include "proto/lab/dialect.h"
#include "tools/fuzzers/support/fuzz.h"

#include <string.h>

#define PATH "/nonexistent/noughtsd.conf"

/* Takes the place of the library's, so that no input has a file of this machine opened. */
Dialect *dialect_load(const char *name_or_path, GError **error)
{
    if (g_str_has_suffix(name_or_path, ".json"))
        return dialect_parse(
            name_or_path,
            "{\"cells\": [\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\", \"i\"]}", error);
    fail(error, "there is no such dialect");
    return NULL;
}

static char *describe(const char *text, GError **error)
{
    g_autoptr(DaemonSettings) settings = settings_new();
    return settings_apply_text(settings, PATH, text, error) ? settings_describe(settings) : NULL;
}

static void expect_line_number(const GError *error, const char *text)
{
    guint64 n_lines = 1;
    for (const char *c = text; *c; c++)
        n_lines += *c == '\n';
    guint64 line = g_ascii_strtoull(error->message + strlen(PATH ":"), NULL, 10);
    EXPECT(line >= 1 && line <= n_lines, "an error names a line of the file: %s", error->message);
}

static void check_as_windows_saves_it(const char *text)
{
    g_autoptr(GString) marked = g_string_new("\ufeff");
    g_string_replace(g_string_append(marked, text), "\n", "\r\n", 0);
    glong n_units = 0;
    g_autofree gunichar2 *wide = g_utf8_to_utf16(marked->str, -1, NULL, &n_units, NULL);
    size_t size = n_units * sizeof *wide;
    g_autofree char *decoded = text_file_decode(PATH, (const char *)wide, size, NULL);
    EXPECT(size > LIMIT_USER_FILE_BYTES || g_strcmp0(decoded, text) == 0,
           "UTF-16 with CRLF reads as the same text");
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_file_decode(PATH, bytes, size, &error);
    if (!text) {
        expect_file_error(error, PATH);
        return;
    }
    check_as_windows_saves_it(text);

    g_autofree char *printed = describe(text, &error);
    if (!printed) {
        expect_file_error(error, PATH);
        expect_line_number(error, text);
        return;
    }
    fuzz_trace("settings:", printed, -1);
    g_autofree char *file = g_strconcat("[server]\n", printed, NULL);
    g_autofree char *reprinted = describe(file, &error);
    EXPECT(g_strcmp0(printed, reprinted) == 0, "printed settings read back the same: %s",
           error ? error->message : reprinted);
}

/* Its file also holds the real dialect_load(), so it must be replaced too. */
gboolean dialect_print_list(const CliOption *option, const char *text, void *field, GError **error)
{
    g_assert_not_reached();
}
