/* /players, each player, and /leaderboard. */
#include "base/lab_code.h"
#include "base/text.h"
#include "base/time_text.h"
#include "games/registry.h"
#include "store/lab_grade.h"
#include "store/lab_series.h"
#include "web/routes/list.h"

#include <math.h>
#include <string.h>

static const GameRules *game_of(const Query *query)
{
    return query->game ? query->game : &tictactoe_rules;
}

static void put_standing(JsonWriter *json, const Standing *standing)
{
    tally_put_json(json, &standing->tally);
    json_put_int(json, "rating", lround(standing->rating));
    json_put_int(json, "deviation", lround(standing->deviation));
}

static void add_standing(RowWriter *row, const Standing *standing)
{
    row_add_number(row, lround(standing->rating));
    row_add_number(row, lround(standing->deviation));
    row_add_tally(row, &standing->tally);
}

static PlayerRecord *new_player(const char *name)
{
    PlayerRecord *player = g_new0(PlayerRecord, 1);
    g_strlcpy(player->name, name, NAME_SIZE);
    return player;
}

static int compare_players(gconstpointer one, gconstpointer other)
{
    return g_ascii_strcasecmp((*(PlayerRecord *const *)one)->name,
                              (*(PlayerRecord *const *)other)->name);
}

/* Adds those whose first match is under way. A stored name that is added here comes after a full
 * page of stored ones, and so is cut off again. */
static void add_live_players(MatchTable *live, const Query *query, guint most, GPtrArray *players)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(name_hash, name_equal);
    for (guint i = 0; i < players->len; i++)
        g_hash_table_add(listed, ((PlayerRecord *)players->pdata[i])->name);
    for (GTreeNode *node = g_tree_node_first(live); node; node = g_tree_node_next(node)) {
        Match *match = g_tree_node_value(node);
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            char *name = match->names[seat];
            g_autofree char *lower = g_ascii_strdown(name, -1);
            if (strstr(lower, query->search) && g_ascii_strcasecmp(name, query->after) > 0 &&
                g_hash_table_add(listed, name))
                g_ptr_array_add(players, new_player(name));
        }
    }
    g_ptr_array_sort(players, compare_players);
    g_ptr_array_set_size(players, (int)MIN(players->len, most));
}

static GPtrArray *fetch_players(WebState *state, const Query *query, guint most, GError **error)
{
    if (!*query->search)
        return reader_players(state->reader, query->after, most, error);
    GPtrArray *players =
        reader_search_players(state->reader, query->search, query->after, most, error);
    if (players)
        add_live_players(state->live, query, most, players);
    return players;
}

static char *name_of(const void *player)
{
    return g_strdup(((const PlayerRecord *)player)->name);
}

/* `ranks` goes with by_game. A list has none, since each takes a count of those above. */
static void put_player(JsonWriter *json, const PlayerRecord *player, const guint64 *ranks)
{
    json_put_text(json, "name", player->name);
    json_put_bool(json, "registered", player->registered);
    tally_put_json(json, &player->tally);
    json_open_object(json, "by_game");
    for (guint i = 0; i < player->n_games; i++) {
        json_open_object(json, player->by_game[i].game->name);
        put_standing(json, &player->by_game[i]);
        if (ranks && ranks[i])
            json_put_int(json, "rank", (gint64)ranks[i]);
        json_close(json);
    }
    json_close(json);
}

static void put_listed_player(const RouteContext *context, const void *player, JsonWriter *json)
{
    put_player(json, player, NULL);
}

static void fill_player_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const PlayerRecord *player = item;
    row_add(row, player->name);
    row_add(row, player->registered ? "true" : "false");
    row_add_tally(row, &player->tally);
}

gboolean route_players(RouteContext *context, GError **error)
{
    static const char *const columns[] = {"name", "registered", TALLY_COLUMNS, NULL};
    static const ListSpec spec = {.path = "/players",
                                  .key = "players",
                                  .cursor = "after",
                                  .columns = columns,
                                  .fetch = fetch_players,
                                  .cursor_after = name_of,
                                  .put_json = put_listed_player,
                                  .fill_row = fill_player_row};
    return list_answer(context, &spec, error);
}

/* Someone whose first match is not yet in the store is a player too, with nothing counted. */
static PlayerRecord *find_in_first_match(RouteContext *context)
{
    MatchFilter filter = {.player = context->path_argument};
    g_autoptr(GPtrArray) matches = match_table_list(context->state->live, &filter, 1);
    match_table_merge_into(context->state->unrecorded, &filter, 1, matches);
    if (matches->len == 0)
        return NULL;
    const Match *match = matches->pdata[0];
    Seat seat =
        name_equal(context->path_argument, match->names[SEAT_FIRST]) ? SEAT_FIRST : SEAT_SECOND;
    return new_player(match->names[seat]);
}

/* So is a lab client that never got as far as a match. */
static PlayerRecord *find_in_series(RouteContext *context)
{
    g_autoptr(GPtrArray) list =
        reader_lab_series(context->state->reader, context->path_argument, 0, 1, NULL);
    if (!list || list->len == 0)
        return NULL;
    return new_player(((const LabSeries *)list->pdata[0])->name);
}

PlayerRecord *route_find_player(RouteContext *context, GError **error)
{
    g_autoptr(GError) cause = NULL;
    PlayerRecord *player = reader_player(context->state->reader, context->path_argument, &cause);
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    player = player ?: find_in_first_match(context) ?: find_in_series(context);
    if (!player && lab_code_is_suspected(context->path_argument)) {
        http_fail(error, HTTP_ERROR_NOT_FOUND,
                  "that looks like a lab code, which is secret; your page is under your name");
    } else if (!player) {
        g_autofree char *quoted = text_quote(context->path_argument, -1);
        http_fail(error, HTTP_ERROR_NOT_FOUND, "nobody called %s has played here", quoted);
    }
    return player;
}

static void append_player_text(GString *out, const PlayerRecord *player, const guint64 *ranks)
{
    g_autoptr(Table) table =
        table_new("game", ">rating", ">deviation", TALLY_COLUMNS, ">rank", NULL);
    RowWriter row = {.table = table};
    for (guint i = 0; i < player->n_games; i++) {
        row_add(&row, player->by_game[i].game->name);
        add_standing(&row, &player->by_game[i]);
        if (ranks[i])
            row_add_number(&row, (gint64)ranks[i]);
        else
            row_add(&row, NULL);
    }
    row_add(&row, "all");
    row_add(&row, NULL);
    row_add(&row, NULL);
    row_add_tally(&row, &player->tally);
    row_add(&row, NULL);
    g_string_append_printf(out, "%s%s\n\n", player->name,
                           player->registered ? " (registered)" : "");
    table_render(table, out);
}

static void append_grade_text(GString *out, const LabGrade *grade)
{
    if (grade->completed_at_ms)
        g_string_append_printf(out, "\nThe lab is complete, since %s.\n",
                               time_text(grade->completed_at_ms).text);
    else
        g_string_append(out, "\nThe lab is not complete yet.\n");
    if (grade->last_problem && !grade->completed_at_ms)
        g_string_append_printf(out, "What went wrong last: %s\n", grade->last_problem);
}

gboolean route_player(RouteContext *context, GError **error)
{
    g_autofree PlayerRecord *player = route_find_player(context, error);
    g_auto(LabGrade) grade = {0};
    if (!player || (player->registered && !reader_lab_grade(context->state->reader, player->name,
                                                            PERIOD_ALWAYS, &grade, error)))
        return FALSE;
    g_autofree guint64 *ranks = g_new0(guint64, games_count());
    for (guint i = 0; i < player->n_games; i++) {
        if (!reader_rank(context->state->reader, player->name, player->by_game[i].game, &ranks[i],
                         error))
            return FALSE;
    }
    if (route_wants_text(context)) {
        append_player_text(context->reply->body, player, ranks);
        if (grade.has_code)
            append_grade_text(context->reply->body, &grade);
        return TRUE;
    }
    JsonWriter *json = route_json(context);
    put_player(json, player, ranks);
    if (grade.has_code) {
        json_open_object(json, "lab");
        lab_grade_put_json(json, &grade);
        json_close(json);
    }
    return TRUE;
}

static void append_ratings_text(GString *out, const GArray *points)
{
    g_autoptr(Table) table = table_new(">match", "at", ">rating", NULL);
    for (guint i = 0; i < points->len; i++) {
        const RatingPoint *point = &g_array_index(points, RatingPoint, i);
        table_add(table, "%" G_GUINT64_FORMAT, point->match_id);
        table_add(table, "%s", time_text(point->at_ms).text);
        table_add(table, "%d", point->rating);
    }
    table_render(table, out);
}

gboolean route_ratings(RouteContext *context, GError **error)
{
    g_autofree PlayerRecord *player = route_find_player(context, error);
    const GameRules *game = game_of(&context->query);
    g_autoptr(GArray) points = player ? reader_rating_history(context->state->reader, player->name,
                                                              game, LIMIT_RATING_POINTS, error)
                                      : NULL;
    if (!points)
        return FALSE;
    if (route_wants_text(context)) {
        append_ratings_text(context->reply->body, points);
        return TRUE;
    }
    JsonWriter *json = route_json(context);
    json_put_text(json, "name", player->name);
    json_put_text(json, "game", game->name);
    json_open_array(json, "ratings");
    for (guint i = 0; i < points->len; i++) {
        const RatingPoint *point = &g_array_index(points, RatingPoint, i);
        json_open_object(json, NULL);
        json_put_int(json, "match", (gint64)point->match_id);
        json_put_text(json, "at", time_text(point->at_ms).text);
        json_put_int(json, "rating", point->rating);
        json_close(json);
    }
    json_close(json);
    return TRUE;
}

static GPtrArray *fetch_leaders(WebState *state, const Query *query, guint most, GError **error)
{
    return reader_leaderboard(state->reader, game_of(query), query->after_rank, most, error);
}

static char *rank_of(const void *leader)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT, ((const Leader *)leader)->rank);
}

static void put_leader(const RouteContext *context, const void *item, JsonWriter *json)
{
    const Leader *leader = item;
    json_put_int(json, "rank", (gint64)leader->rank);
    json_put_text(json, "name", leader->name);
    json_put_bool(json, "registered", leader->registered);
    json_put_text(json, "game", game_of(&context->query)->name);
    put_standing(json, &leader->standing);
}

static void fill_leader_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const Leader *leader = item;
    row_add_number(row, (gint64)leader->rank);
    row_add(row, leader->name);
    row_add(row, game_of(&context->query)->name);
    add_standing(row, &leader->standing);
}

gboolean route_leaderboard(RouteContext *context, GError **error)
{
    static const char *const columns[] = {">rank",      "name",        "game", ">rating",
                                          ">deviation", TALLY_COLUMNS, NULL};
    static const ListSpec spec = {.path = "/leaderboard",
                                  .key = "players",
                                  .cursor = "after_rank",
                                  .columns = columns,
                                  .fetch = fetch_leaders,
                                  .cursor_after = rank_of,
                                  .put_json = put_leader,
                                  .fill_row = fill_leader_row};
    return list_answer(context, &spec, error);
}
