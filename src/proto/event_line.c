#include "proto/event_line.h"

#include "games/registry.h"
#include "tournament/report.h"

#define PROTOCOL_VERSION 1

static void put_welcome(LineWriter *line, const PeerEvent *event)
{
    line_put_number(line, "version", PROTOCOL_VERSION);
    line_put(line, "name", event->name);
    line_put(line, "resume", event->text);
    line_put(line, "games", games_names());
}

static void put_game(LineWriter *line, const PeerEvent *event)
{
    line_put(line, "game", event->seek->rules->name);
}

static void put_challenge(LineWriter *line, const PeerEvent *event)
{
    put_game(line, event);
    line_put_seat_and_clock(line, event->seek);
}

static void put_times(LineWriter *line, const MatchClock *clock)
{
    if (!clock->control.base_ms)
        return;
    g_autofree char *times =
        g_strdup_printf("%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT,
                        MAX(clock->left_ms[SEAT_FIRST], 0), MAX(clock->left_ms[SEAT_SECOND], 0));
    line_put(line, "times", times);
}

static void put_start(LineWriter *line, const PeerEvent *event)
{
    line_put(line, "game", event->match->board.rules->name);
    line_put(line, "seat", seat_name(event->seat));
    line_put(line, "first", event->match->names[SEAT_FIRST]);
    line_put(line, "second", event->match->names[SEAT_SECOND]);
    const MatchClock *clock = &event->match->clock;
    line_put_seat_and_clock(line, &(Seek){.seat = SEAT_NONE, .clock = clock->control});
    put_times(line, clock);
    if (*event->match->tournament.name) {
        line_put(line, "tournament", event->match->tournament.name);
        line_put_number(line, "round", event->match->tournament.round);
    }
}

static void put_rank(LineWriter *line, const PeerEvent *event)
{
    line_put_number(line, "rank", event->entry->rank);
    line_put(line, "points", points_text(event->entry->points).text);
}

static void put_turn(LineWriter *line, const PeerEvent *event)
{
    const Board *board = &event->match->board;
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    line_put_number(line, "ply", board->n_moves);
    line_put(line, "position", position);

    Move legal[GAME_MAX_MOVES];
    int n_legal = board_legal_moves(board, legal);
    line_put(line, "legal", "");
    for (int i = 0; i < n_legal; i++) {
        line_append(line, i ? "," : "");
        line_append(line, board->rules->move_names[legal[i]]);
    }
    line_put_number(line, "time", (guint64)event->time_ms);
}

static void put_moved(LineWriter *line, const PeerEvent *event)
{
    line_put_number(line, "ply", (guint64)event->ply);
    line_put(line, "seat", seat_name(seat_at_ply(event->ply)));
    line_put(line, "move", board_move_name(&event->match->board, event->ply));
    put_times(line, &event->match->clock);
}

static void put_over(LineWriter *line, const PeerEvent *event)
{
    line_put(line, "result", result_name(match_result_for(event->match, event->seat)));
    line_put(line, "winner", seat_name(event->match->winner));
    line_put(line, "reason", reason_name(event->match->reason));
    if (!event->recorded)
        line_put(line, "recorded", "no");
    if (event->match->is_house_hurried) {
        line_put(line, "rated", "no");
        line_put(line, "why", HOUSE_HURRIED_CODE);
    }
}

static const struct {
    const char *word;
    const char *name_key;
    void (*put_rest)(LineWriter *line, const PeerEvent *event);
} forms[] = {
    [EVENT_WELCOME] = {.word = "welcome", .put_rest = put_welcome},
    [EVENT_WAITING] = {.word = "waiting", .put_rest = put_game},
    [EVENT_CANCELLED] = {.word = "cancelled"},
    [EVENT_DECLINED] = {.word = "declined", .name_key = "name"},
    [EVENT_CHALLENGE] = {.word = "challenge", .name_key = "from", .put_rest = put_challenge},
    [EVENT_START] = {.word = "start", .put_rest = put_start},
    [EVENT_TURN] = {.word = "turn", .put_rest = put_turn},
    [EVENT_MOVED] = {.word = "moved", .put_rest = put_moved},
    [EVENT_OVER] = {.word = "over", .put_rest = put_over},
    [EVENT_OFFER] = {.word = "offer", .name_key = "from"},
    [EVENT_AWAY] = {.word = "away", .name_key = "name"},
    [EVENT_BACK] = {.word = "back", .name_key = "name"},
    [EVENT_LEFT] = {.word = "left", .name_key = "name"},
    [EVENT_JOINED] = {.word = "joined", .name_key = "tournament"},
    [EVENT_WITHDRAWN] = {.word = "withdrawn", .name_key = "tournament"},
    [EVENT_FINISHED] = {.word = "finished", .name_key = "tournament", .put_rest = put_rank},
    [EVENT_CALLED_OFF] = {.word = "cancelled", .name_key = "tournament"},
};

void line_begin_event(LineWriter *line, const PeerEvent *event)
{
    g_assert(event->kind < G_N_ELEMENTS(forms));
    line_begin(line, forms[event->kind].word);
    if (event->match)
        line_put_number(line, "match", event->match->id);
    if (forms[event->kind].name_key)
        line_put(line, forms[event->kind].name_key, event->name);
    if (forms[event->kind].put_rest)
        forms[event->kind].put_rest(line, event);
}
