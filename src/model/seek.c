#include "model/seek.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define LEVEL_PREFIX "house:"

gboolean opponent_parse(const char *text, Opponent *opponent, GError **error)
{
    Opponent parsed = {.kind = OPPONENT_NAMED};
    if (name_equal(text, "house") || name_equal(text, HOUSE_NAME)) {
        parsed.kind = OPPONENT_HOUSE;
    } else if (name_equal(text, "anyone")) {
        parsed.kind = OPPONENT_ANYONE;
    } else if (g_ascii_strncasecmp(text, LEVEL_PREFIX, strlen(LEVEL_PREFIX)) == 0) {
        parsed.kind = OPPONENT_HOUSE_LEVEL;
        if (!level_parse(text + strlen(LEVEL_PREFIX), &parsed.level, error))
            return FALSE;
    } else if (name_is_well_formed(text)) {
        g_strlcpy(parsed.name, text, sizeof parsed.name);
    } else {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error,
                    "%s is not an opponent: choose house (the built-in bot), house:LEVEL, anyone "
                    "or a player's name",
                    quoted);
    }
    *opponent = parsed;
    return TRUE;
}
