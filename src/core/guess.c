/* Matches whose board is only a guess at what a lab client meant. See peer.h. */
#include "core/internal.h"

#include <string.h>

void peer_start_guessing(Peer *peer)
{
    peer->is_guessing = TRUE;
}

static LiveMatch *guessed_match(const Peer *peer)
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
        watch_tell_all(live, (PeerEvent){.kind = EVENT_MOVED, .match = &live->match, .ply = ply});
    }
    if (shown->n_moves > 0)
        live->series->last_mover = board_last_mover(shown);
}

void peer_show_guess(Peer *peer, const Board *board)
{
    LiveMatch *live = guessed_match(peer);
    if (!live)
        return;
    replace_board(live, board);
    referee_next_turn(live);
}

void peer_conclude_guess(Peer *peer)
{
    LiveMatch *live = guessed_match(peer);
    if (!live)
        return;
    g_assert(live->match.board.outcome != OUTCOME_OPEN);
    live_match_end(live, outcome_winner(live->match.board.outcome), REASON_RULES, NULL);
}

void peer_settle_guess(Peer *peer, const Board *board)
{
    LiveMatch *live = guessed_match(peer);
    peer->is_guessing = FALSE;
    if (!live)
        return;
    live->match.provisional = FALSE;
    /* Spectators must hear that it is certain, even if the guess was right. */
    if (board->n_moves == live->match.board.n_moves && extends(board, &live->match.board))
        live_match_report(live, MATCH_CORRECTED);
    replace_board(live, board);
    referee_next_turn(live);
}
