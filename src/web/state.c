#include "web/state.h"

#include "games/registry.h"
#include "web/http/http_error.h"

static void apply_update(void *data, const MatchUpdate *update)
{
    WebState *state = data;
    const Match *match = &update->match;
    if (match_table_find(state->unrecorded, match->id)) {
        /* Its end has been counted and published already. */
        if (update->change == MATCH_RECORDED)
            g_tree_remove(state->unrecorded, &match->id);
        return;
    }
    GameCounts *counts = &state->counts[games_index_of(match->board.rules)];
    const Match *known = match_table_find(state->live, match->id);
    counts->moves += MAX(match->board.n_moves - (known ? known->board.n_moves : 0), 0);
    counts->live += known == NULL;
    if (update->change == MATCH_UNRECORDED)
        match_table_put(state->unrecorded, match);
    if (is_announcement(update->change)) {
        counts->live--;
        counts->ended[match->reason]++;
        g_tree_remove(state->live, &match->id);
    } else {
        match_table_put(state->live, match);
    }
    feeds_publish(state->feeds, match, update->change);
}

gboolean web_state_refresh(WebState *state)
{
    return update_queue_drain(state->updates, apply_update, state) > 0;
}

gboolean web_state_is_live(const WebState *state, const Match *match)
{
    return match_table_find(state->live, match->id) != NULL;
}

Match *web_state_find_match(WebState *state, guint64 id, GError **error)
{
    const Match *held =
        match_table_find(state->live, id) ?: match_table_find(state->unrecorded, id);
    if (held)
        return match_copy(held);
    g_autoptr(GError) cause = NULL;
    Match *match = reader_match(state->reader, id, &cause);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!match)
        http_fail(error, HTTP_ERROR_NOT_FOUND, "there is no match %" G_GUINT64_FORMAT "%s", id,
                  state->is_store_temporary ? " among the recent ones that this server keeps" : "");
    return match;
}

gboolean web_state_totals(WebState *state, Totals *totals, GError **error)
{
    if (!reader_totals(state->reader, NULL, totals, error))
        return FALSE;
    g_autoptr(GPtrArray) matches =
        match_table_list(state->unrecorded, &(MatchFilter){0}, G_MAXUINT);
    for (guint i = 0; i < matches->len; i++) {
        /* The store has a match a moment before the game loop hears so. */
        const Match *match = matches->pdata[i];
        g_autoptr(Match) stored = reader_match(state->reader, match->id, NULL);
        if (!stored)
            totals_add(totals, match);
    }
    return TRUE;
}
