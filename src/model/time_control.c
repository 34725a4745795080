#include "model/time_control.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"

gboolean time_control_parse(const char *text, TimeControl *control, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "+", 2);
    if (g_strv_length(parts) != 2) {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error, "%s is not a clock: write BASE+INCREMENT, like 1m+2s", quoted);
    }
    TimeControl parsed = {0};
    if (!duration_parse(parts[0], &parsed.base_ms, error) ||
        !duration_parse(parts[1], &parsed.increment_ms, error))
        return FALSE;
    if (parsed.base_ms == 0)
        return fail(error, "a clock must start with more than 0, like 1m+2s");
    *control = parsed;
    return TRUE;
}

char *time_control_format(const TimeControl *control)
{
    g_autofree char *base = duration_format(control->base_ms);
    g_autofree char *increment = duration_format(control->increment_ms);
    return g_strconcat(base, "+", increment, NULL);
}
