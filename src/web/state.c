#include "web/state.h"

#include "games/registry.h"
#include "web/http/problem.h"

static void apply_update(void *data, const MatchUpdate *update)
{
    WebState *state = data;
    const Match *match = &update->match;
    GameCounts *counts = &state->counts[games_index_of(match->board.rules)];
    const Match *known = match_table_find(state->live, match->id);
    counts->moves += MAX(match->board.n_moves - (known ? known->board.n_moves : 0), 0);
    counts->live += known == NULL;
    if (update->change == MATCH_RECORDED) {
        counts->live--;
        counts->ended[match->reason]++;
        match_table_remove(state->live, match->id);
        state->archive->add(state->archive, match);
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
    const Match *live = match_table_find(state->live, id);
    if (live)
        return match_copy(live);
    g_autoptr(GError) cause = NULL;
    Match *match = state->archive->match(state->archive, id, &cause);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!match)
        problem(error, PROBLEM_NOT_FOUND, "there is no match %" G_GUINT64_FORMAT "%s", id,
                state->archive->is_stored ? "" : " among the recent ones that this server keeps");
    return match;
}
