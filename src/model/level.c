#include "model/level.h"

#include "base/error.h"
#include "base/text.h"

static const char *const names[] = {"random", "easy", "medium", "best"};

const char *level_name(Level level)
{
    return names[level];
}

gboolean level_parse(const char *text, Level *level, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *level = (Level)i;
            return TRUE;
        }
    }
    g_autofree char *quoted = text_quote(text, -1);
    return fail(error, "%s is not a level: choose random, easy, medium or best", quoted);
}
