#include "base/duration.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

static const struct {
    const char *name;
    gint64 ms;
} units[] = {{"h", HOUR_MS}, {"m", MINUTE_MS}, {"s", SECOND_MS}, {"ms", 1}};

gboolean duration_parse(const char *text, gint64 *ms, GError **error)
{
    if (strcmp(text, "0") == 0) {
        *ms = 0;
        return TRUE;
    }
    const char *unit = text + strspn(text, DIGITS);
    if (unit > text && unit[0] == '.' && g_ascii_isdigit(unit[1]))
        unit += 1 + strspn(unit + 1, DIGITS);

    g_autofree char *quoted = text_quote(text, -1);
    for (size_t i = 0; unit > text && i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit, units[i].name) != 0)
            continue;
        double value = g_ascii_strtod(text, NULL) * (double)units[i].ms;
        if (value > LIMIT_DURATION_MS)
            return fail(error, "%s is too long: the limit is %dh", quoted,
                        LIMIT_DURATION_MS / HOUR_MS);
        *ms = llround(value);
        return TRUE;
    }
    return fail(error, "%s is not a duration: write a number and a unit, like 250ms, 30s or 5m",
                quoted);
}

char *duration_format(gint64 ms)
{
    if (ms == 0)
        return g_strdup("0s");
    size_t i = 0;
    while (ms % units[i].ms != 0)
        i++;
    return g_strdup_printf("%" G_GINT64_FORMAT "%s", ms / units[i].ms, units[i].name);
}
