/* The parsers of the common kinds of option. */
#include "base/cli.h"

#include "base/address.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"

gboolean cli_switch(const CliOption *option, const char *text, void *gboolean_field, GError **error)
{
    static const char *const on[] = {"yes", "y", "true", "on", "1", NULL};
    static const char *const off[] = {"no", "n", "false", "off", "0", NULL};
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (!g_strv_contains(on, word) && !g_strv_contains(off, word)) {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error, "%s is not yes or no", quoted);
    }
    *(gboolean *)gboolean_field = g_strv_contains(on, word);
    return TRUE;
}

gboolean cli_number(const CliOption *option, const char *text, void *guint64_field, GError **error)
{
    return text_to_number(text, option->min, option->max ? option->max : G_MAXUINT64, guint64_field,
                          error);
}

gboolean cli_duration(const CliOption *option, const char *text, void *gint64_field, GError **error)
{
    gint64 ms = 0;
    if (!duration_parse(text, &ms, error))
        return FALSE;
    gboolean too_short = (guint64)ms < option->min;
    if (too_short || (option->max && (guint64)ms > option->max)) {
        g_autofree char *bound = duration_format((gint64)(too_short ? option->min : option->max));
        return fail(error, "must be at %s %s", too_short ? "least" : "most", bound);
    }
    *(gint64 *)gint64_field = ms;
    return TRUE;
}

gboolean cli_text(const CliOption *option, const char *text, void *string_field, GError **error)
{
    if (!*text)
        return fail(error, "the value is empty");
    char **field = string_field;
    g_free(*field);
    *field = g_strdup(text);
    return TRUE;
}

gboolean cli_text_list(const CliOption *option, const char *text, void *strv_field, GError **error)
{
    GStrv *list = strv_field;
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(text);
    (*list)[length + 1] = NULL;
    return TRUE;
}

gboolean cli_address(const CliOption *option, const char *text, void *address_field, GError **error)
{
    Address *address = address_field;
    return address_parse(text, address->port, address, error);
}
