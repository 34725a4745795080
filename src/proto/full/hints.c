/* Boards and hints for a person on netcat. */
#include "proto/full/full.h"

#include "games/board_text.h"
#include "games/registry.h"
#include "model/match_words.h"

#include <string.h>

#define PREFIX "# "

void full_comment(FullSession *full, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(PREFIX);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
    g_string_append_c(line, '\n');
    session_send(full->session, line->str, line->len);
}

void full_hint(FullSession *full, const char *text)
{
    if (full->wants_comments)
        full_comment(full, "%s", text);
}

static void draw(FullSession *full, const Match *match)
{
    BoardText drawing = board_text(&match->board, PREFIX);
    for (const char *line = drawing.text; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        session_send(full->session, line, length);
        line += length;
    }
}

static void name_players(FullSession *full, const Match *match)
{
    full_comment(full, "%s: %s (X) against %s (O). %s", match->board.rules->title,
                 match->names[SEAT_FIRST], match->names[SEAT_SECOND], match->board.rules->summary);
}

static void describe_result(FullSession *full, const Match *match)
{
    g_autofree char *forfeit = match_describe_forfeit(match);
    if (!match_counts(match))
        full_comment(full, "The match was aborted, and counts for nobody.");
    else if (match->winner == SEAT_NONE)
        full_comment(full, "It is a tie.");
    else if (!forfeit)
        full_comment(full, "%s wins.", match->names[match->winner]);
    else
        full_comment(full, "%s wins: %s.", match->names[match->winner], forfeit);
}

static void hint_moved(FullSession *full, const PeerEvent *event)
{
    /* Only for the latest move of a replay, and `over` draws the final board. */
    const Board *board = &event->match->board;
    if (event->seat == SEAT_NONE && event->ply + 1 == board->n_moves &&
        board->outcome == OUTCOME_OPEN)
        draw(full, event->match);
}

void full_hint_opponents_turn(FullSession *full)
{
    const Match *match = peer_match(full->peer);
    if (match_turn(match) != seat_other(peer_stats(full->peer).seat))
        return;
    draw(full, match);
    full_comment(full, "Waiting for %s to move.", match->names[match_turn(match)]);
}

static void hint_joined(FullSession *full, const TournamentRecord *record)
{
    if (record->state != TOURNAMENT_OPEN && record->state != TOURNAMENT_RUNNING)
        return;
    full_comment(full, "You are in %s, a %s of %s. %s", record->terms.name,
                 tournament_format_name(record->terms.rules.format), record->terms.game->title,
                 record->state == TOURNAMENT_OPEN ? "It has not started yet." : "It is under way.");
    full_comment(full, "Stay connected: your matches start by themselves. To leave, say withdraw.");
}

void full_hint_event(FullSession *full, const PeerEvent *event)
{
    switch (event->kind) {
    case EVENT_WELCOME:
        full_comment(full,
                     "Say play to play against the built-in bot, or help to see every command.");
        break;
    case EVENT_WAITING:
        full_comment(full, "Waiting for an opponent; cancel stops.");
        break;
    case EVENT_CHALLENGE:
        full_comment(full, "Answer with accept %s or decline %s.", event->name, event->name);
        break;
    case EVENT_JOINED:
        hint_joined(full, event->tournament);
        break;
    case EVENT_FINISHED:
        full_comment(full, "%s has won %s. You are number %u of %u.",
                     tournament_record_winner(event->tournament) ?: "Nobody", event->name,
                     event->entry->rank, event->tournament->entries->len);
        break;
    case EVENT_CALLED_OFF:
        full_comment(full, "The operator has cancelled %s.", event->name);
        break;
    case EVENT_NEWS:
        full_comment(full, "%s", event->text);
        break;
    case EVENT_START:
        if (*event->match->tournament.name)
            full_comment(full, "Round %u of %s.", event->match->tournament.round,
                         event->match->tournament.name);
        name_players(full, event->match);
        if (event->seat == SEAT_SECOND && event->match->board.n_moves == 0)
            full_comment(full, "%s moves first.", event->match->names[SEAT_FIRST]);
        break;
    case EVENT_TURN:
        draw(full, event->match);
        full_comment(full, "Your move, as %s: type %s.", seat_mark(event->seat),
                     event->match->board.rules->move_help);
        break;
    case EVENT_MOVED:
        hint_moved(full, event);
        break;
    case EVENT_OVER:
        draw(full, event->match);
        describe_result(full, event->match);
        if (event->seat != SEAT_NONE && !full->is_quitting)
            full_hint(
                full,
                *event->match->tournament.name
                    ? "If you have another match, it starts by itself; others may still be playing."
                    : "Say again for a rematch, or quit.");
        break;
    case EVENT_OFFER:
        full_comment(full, "%s wants a rematch; say again to agree.", event->name);
        break;
    case EVENT_AWAY:
        full_comment(full, "%s lost the connection, and has a little while to return.",
                     event->name);
        break;
    case EVENT_LEFT:
        full_comment(full,
                     "These matches are over. Say stats to see the score, or play to start again.");
        break;
    default:
        break;
    }
}

void full_show_board(FullSession *full)
{
    const Match *match = peer_match(full->peer);
    if (!match) {
        full_comment(full, "There is no board yet; say play to start a match.");
        return;
    }
    name_players(full, match);
    draw(full, match);
    if (match_turn(match) != SEAT_NONE)
        full_comment(full, "%s is to move.", match->names[match_turn(match)]);
    else if (match->reason != REASON_NONE && peer_state(full->peer) != PEER_WATCHING)
        describe_result(full, match);
}

void full_show_help(FullSession *full)
{
    full_comment(full, "%s play. On your turn, type a move such as 5.",
                 full->peer ? "To begin, say" : "To begin, say hello NAME and then");
    full_comment(full, "Commands:");
    full_list_commands(full);
    full_comment(full, "WHO is house (the built-in bot), house:random, house:easy, house:medium, "
                       "house:best, anyone or a name.");
    full_comment(full, "To play a friend, each of you says: play vs=THEIRNAME");
    full_comment(full, "Games:");
    for (size_t i = 0; i < games_count(); i++)
        full_comment(full, "  %-11s a move is %s", games_at(i)->name, games_at(i)->move_help);
}

static void show_player(FullSession *full, const Peer *peer)
{
    const Seek *seek = peer_seek(peer);
    if (!seek) {
        full_comment(full, "player %s %s", peer_name(peer), peer_state_name(peer));
        return;
    }
    g_autofree char *clock = seek->clock.base_ms ? time_control_format(&seek->clock) : NULL;
    const char *unnamed = *seek->invite ? "a friend" : "anyone";
    full_comment(full, "player %s waiting for %s to play %s%s%s", peer_name(peer),
                 seek->opponent.kind == OPPONENT_NAMED ? seek->opponent.name : unnamed,
                 seek->rules->name, clock ? " clock=" : "", clock ? clock : "");
}

void full_show_who(FullSession *full)
{
    const Hub *hub = session_hub(full->session);
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    guint n_peers = hub_list_peers(hub, LIMIT_WHO_LINES, peers);
    g_autoptr(GPtrArray) matches = hub_list_matches(hub, LIMIT_WHO_LINES);

    full_comment(full, "Players: %u. Live matches: %u.", n_peers, hub_count_live_matches(hub));
    for (guint i = 0; i < peers->len; i++)
        show_player(full, peers->pdata[i]);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        full_comment(full, "match %" G_GUINT64_FORMAT " %s %s %s", match->id,
                     match->board.rules->name, match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
    }
}
