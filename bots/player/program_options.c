#include "bots/player/program_options.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

gboolean cli_memory(const CliOption *option, const char *text, void *field, GError **error)
{
    static const char units[] = "KMGT";
    g_autofree char *quoted = text_quote(text, -1);
    if (!g_regex_match_simple("^[0-9]+(\\.[0-9]+)? ?([KMGT]i?)?B?$", text, G_REGEX_CASELESS, 0))
        return fail(error, "%s is not a size such as 256M or 2G", quoted);
    double bytes = g_ascii_strtod(text, NULL);
    char unit = g_ascii_toupper(text[strspn(text, "0123456789. ")]);
    const char *found = unit ? strchr(units, unit) : NULL;
    for (const char *step = units; found && step <= found; step++)
        bytes *= KIB_BYTES;
    if (bytes < (double)LIMIT_SANDBOX_LEAST_MEMORY_BYTES ||
        bytes > (double)LIMIT_SANDBOX_MOST_MEMORY_BYTES)
        return fail(error, "%s is not between 16M and 1T; write a size such as 256M or 2G", quoted);
    *(guint64 *)field = (guint64)bytes;
    return TRUE;
}

gboolean program_options_finish(ProgramOptions *options, gboolean has_submissions, GError **error)
{
    if (options->sandbox && options->no_sandbox)
        return fail(error, "choose --sandbox or --no-sandbox, not both");
    options->sandbox |= has_submissions && !options->no_sandbox;
    if (options->memory_bytes && !options->sandbox)
        return fail(error, "--memory is a limit of the sandbox, so it needs --sandbox");
    return TRUE;
}
