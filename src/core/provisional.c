/* Matches whose board is only the likelier reading of a lab client's moves. See peer.h. */
#include "core/hub_private.h"

#include <string.h>

void peer_use_provisional_boards(Peer *peer)
{
    peer->has_provisional_boards = TRUE;
}

static LiveMatch *provisional_match(const Peer *peer)
{
    LiveMatch *live = referee_running_match(peer);
    return live && live->match.provisional ? live : NULL;
}

static gboolean extends(const Board *board, const Board *earlier)
{
    return board->n_moves >= earlier->n_moves &&
           memcmp(board->moves, earlier->moves, earlier->n_moves) == 0;
}

static void replace_board(LiveMatch *live, const Board *board)
{
    Board *shown = &live->match.board;
    if (!extends(board, shown)) {
        *shown = *board;
        live_match_report(live, MATCH_CORRECTED);
        for (GList *link = live->watchers.head; link; link = link->next)
            live_match_replay(live, link->data, SEAT_NONE);
    }
    for (int ply = shown->n_moves; ply < board->n_moves; ply++) {
        board_play(shown, board->moves[ply]);
        live_match_report(live, MATCH_MOVED);
        watch_notify_all(live, (PeerEvent){.kind = EVENT_MOVED, .match = &live->match, .ply = ply});
    }
    series_stats_note_move(&live->series->stats, &live->match);
}

void peer_show_provisional_board(Peer *peer, const Board *board)
{
    LiveMatch *live = provisional_match(peer);
    if (!live)
        return;
    replace_board(live, board);
    referee_next_turn(live);
}

void peer_end_provisional_match(Peer *peer)
{
    LiveMatch *live = provisional_match(peer);
    if (!live)
        return;
    g_assert(live->match.board.outcome != OUTCOME_OPEN);
    live_match_end(live, outcome_winner(live->match.board.outcome), REASON_RULES, NULL);
}

void peer_confirm_board(Peer *peer, const Board *board)
{
    LiveMatch *live = provisional_match(peer);
    peer->has_provisional_boards = FALSE;
    if (!live)
        return;
    live->match.provisional = FALSE;
    /* Spectators must hear that it is certain, even if it has not changed. */
    if (board->n_moves == live->match.board.n_moves && extends(board, &live->match.board))
        live_match_report(live, MATCH_CORRECTED);
    replace_board(live, board);
    referee_next_turn(live);
}
