/* /games. */
#include "ai/engines.h"
#include "games/registry.h"
#include "web/routes/list.h"

static GPtrArray *fetch_games(WebState *state, const Query *query, guint most, GError **error)
{
    const GameRules *after = games_find(query->after);
    if (query->after[0] && !after) {
        http_fail(error, HTTP_ERROR_BAD_PARAMETER, "after: expected one of %s", games_choices());
        return NULL;
    }
    GPtrArray *games = g_ptr_array_new();
    for (size_t i = after ? games_index_of(after) + 1 : 0; i < games_count() && games->len < most;
         i++)
        g_ptr_array_add(games, (void *)games_at(i));
    return games;
}

static char *name_of(const void *game)
{
    return g_strdup(((const GameRules *)game)->name);
}

static void put_game(const RouteContext *context, const void *item, JsonWriter *json)
{
    const GameRules *game = item;
    json_put_text(json, "name", game->name);
    json_put_text(json, "title", game->title);
    json_put_text(json, "summary", game->summary);
    json_put_text(json, "move_help", game->move_help);
    json_put_text(json, "move_noun", game->move_noun ?: "move");
    json_put_bool(json, "solved", engine_for(game)->is_exact);
}

static void fill_game_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const GameRules *game = item;
    row_add(row, game->name);
    row_add(row, engine_for(game)->is_exact ? "true" : "false");
    row_add(row, game->summary);
}

gboolean route_games(RouteContext *context, GError **error)
{
    static const char *const columns[] = {"name", "solved", "summary", NULL};
    static const ListSpec spec = {.path = "/games",
                                  .key = "games",
                                  .cursor = "after",
                                  .columns = columns,
                                  .fetch = fetch_games,
                                  .cursor_after = name_of,
                                  .put_json = put_game,
                                  .fill_row = fill_game_row};
    return list_answer(context, &spec, error);
}
