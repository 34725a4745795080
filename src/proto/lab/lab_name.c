#include "proto/lab/lab_name.h"

#include "base/error.h"

#include <string.h>

#define SECOND_HOST_NAME "player2"

static char *without_case_or_spaces(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t\r\n", -1);
    return g_strjoinv("", words);
}

static gboolean reads_alike(const char *a, const char *b)
{
    g_autofree char *first = without_case_or_spaces(a);
    g_autofree char *second = without_case_or_spaces(b);
    return g_str_equal(first, second);
}

const char *lab_host_name(const char *stated, const char *client_name)
{
    const char *name = stated && *stated ? stated : HOUSE_NAME;
    if (!client_name || !reads_alike(name, client_name))
        return name;
    return reads_alike(name, HOUSE_NAME) ? SECOND_HOST_NAME : HOUSE_NAME;
}

gboolean cli_host_name(const CliOption *option, const char *text, void *field, GError **error)
{
    if (!*text)
        return fail(error, "the host needs a name, such as " SECOND_HOST_NAME);
    if (strlen(text) >= HOST_NAME_SIZE)
        return fail(error, "the host's name may have %d bytes at most", HOST_NAME_SIZE - 1);
    if (strpbrk(text, "\r\n"))
        return fail(error, "the host's name must be on one line");
    g_strlcpy(field, text, HOST_NAME_SIZE);
    return TRUE;
}
