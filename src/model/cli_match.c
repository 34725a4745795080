#include "model/cli_match.h"

#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"
#include "model/time_control.h"

gboolean cli_game(const CliOption *option, const char *text, void *field, GError **error)
{
    const GameRules **rules = field;
    g_autofree char *quoted = text_quote(text, -1);
    *rules = games_find(text);
    return *rules || fail(error, "there is no game %s: choose from %s", quoted, games_choices());
}

gboolean cli_clock(const CliOption *option, const char *text, void *field, GError **error)
{
    return time_control_parse(text, field, error);
}
