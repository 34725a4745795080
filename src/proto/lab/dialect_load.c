/* Reads dialect files and prints the list of dialects. The rest of this layer does no I/O. */
#include "base/error.h"
#include "base/text.h"
#include "base/text_file.h"
#include "proto/lab/dialect.h"

#include <stdio.h>
#include <string.h>

static void explain_unknown_name(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; dialect_built_in_name(i); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", dialect_built_in_name(i));
    g_autofree char *quoted = text_quote(name, -1);
    fail(error, "there is no dialect or file called %s; give a JSON file, or one of %s", quoted,
         names->str);
}

Dialect *dialect_load(const char *name_or_path, GError **error)
{
    Dialect *built_in = dialect_built_in(name_or_path);
    if (built_in)
        return built_in;
    if (!strpbrk(name_or_path, "./") && !g_file_test(name_or_path, G_FILE_TEST_EXISTS)) {
        explain_unknown_name(name_or_path, error);
        return NULL;
    }
    g_autofree char *text = text_file_read(name_or_path, error);
    return text ? dialect_parse(name_or_path, text, error) : NULL;
}

gboolean dialect_print_list(const CliOption *option, const char *text, void *field, GError **error)
{
    char *list = dialect_list_text();
    fputs(list, stdout);
    g_free(list);
    exit(cli_finish_output(&(CliProgram){.name = g_get_prgname()}, EXIT_SUCCESS));
}
