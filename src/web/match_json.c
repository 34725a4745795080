#include "web/match_json.h"

#include "model/match_words.h"
#include "model/move_notes.h"

const char *match_state_name(gboolean is_live)
{
    return is_live ? "live" : "finished";
}

static void put_seat(JsonWriter *json, const char *key, Seat seat)
{
    json_put_text(json, key, seat == SEAT_NONE ? NULL : seat_name(seat));
}

static void put_rows(JsonWriter *json, const GameView *view)
{
    json_open_array(json, "board");
    for (int row = 0; row < view->rows; row++) {
        json_open_array(json, NULL);
        for (int column = 0; column < view->columns; column++)
            json_put_text(json, NULL, seat_mark(view->cells[row * view->columns + column].mark));
        json_close(json);
    }
    json_close(json);
}

/* For each thing that a cell can be, the indexes of the cells that are. */
static void put_cell_lists(JsonWriter *json, const GameView *view)
{
    static const char *const keys[] = {"last", "winning", "first_owns", "second_owns"};
    for (size_t list = 0; list < G_N_ELEMENTS(keys); list++) {
        json_open_array(json, keys[list]);
        for (int i = 0; i < view->rows * view->columns; i++) {
            const ViewCell *cell = &view->cells[i];
            const bool is_in[] = {cell->is_last, cell->is_winning, cell->block_owner == SEAT_FIRST,
                                  cell->block_owner == SEAT_SECOND};
            if (is_in[list])
                json_put_int(json, NULL, i);
        }
        json_close(json);
    }
}

/* In decimal, backwards from the end of a buffer. printf would double the time of a board. */
static const char *spell_index(int index, char *end)
{
    *--end = '\0';
    do {
        *--end = (char)('0' + index % 10);
        index /= 10;
    } while (index > 0);
    return end;
}

static void put_legal(JsonWriter *json, const GameView *view, const GameRules *rules)
{
    char key[sizeof "2147483647"];
    json_open_object(json, "legal");
    for (int i = 0; i < view->rows * view->columns; i++) {
        if (view->cells[i].move != MOVE_NONE)
            json_put_text(json, spell_index(i, key + sizeof key),
                          rules->move_names[view->cells[i].move]);
    }
    json_close(json);
}

static void put_numbers(JsonWriter *json, const GameView *view)
{
    json_open_array(json, "numbers");
    for (int i = 0; i < view->n_numbers; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "label", view->numbers[i].label);
        json_put_int(json, "value", view->numbers[i].value);
        json_close(json);
    }
    json_close(json);
}

void board_put_json(JsonWriter *json, const Board *board)
{
    static const char *const labels[] = {[VIEW_LABEL_CELLS] = "cells",
                                         [VIEW_LABEL_COLUMNS] = "columns",
                                         [VIEW_LABEL_EDGES] = "edges"};
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    json_put_text(json, "position", position);

    GameView view;
    board_view(board, &view);
    put_rows(json, &view);
    json_open_object(json, "view");
    json_put_text(json, "labels", labels[view.labels]);
    json_put_int(json, "block_size", view.block_size);
    put_cell_lists(json, &view);
    put_legal(json, &view, board->rules);
    put_numbers(json, &view);
    json_close(json);
}

static void put_move_notes(JsonWriter *json, const Match *match)
{
    g_autofree MoveNotes *notes = match_read_notes(match);
    json_open_array(json, "move_notes");
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        const MoveNote *note = &notes->by_ply[ply];
        if (note->time_ms < 0) {
            json_put_null(json, NULL);
            continue;
        }
        json_open_object(json, NULL);
        json_put_int(json, "time_ms", note->time_ms);
        json_put_text(json, "comment", note->comment);
        json_close(json);
    }
    json_close(json);
}

/* As of running_since, so that the text does not depend on when it is written. */
static void put_clock(JsonWriter *json, const Match *match)
{
    const MatchClock *clock = &match->clock;
    json_open_object(json, "clock");
    if (clock->control.base_ms) {
        json_put_int(json, "first_ms", clock->left_ms[SEAT_FIRST]);
        json_put_int(json, "second_ms", clock->left_ms[SEAT_SECOND]);
    }
    json_put_int(json, "turn_ms", clock->turn_left_ms);
    json_put_text(json, "running_since",
                  match->clock_started_at_ms ? time_text(match->clock_started_at_ms).text : NULL);
    json_close(json);
}

static void put_away(JsonWriter *json, const Match *match)
{
    json_open_array(json, "away");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (match->is_away[seat])
            json_put_text(json, NULL, seat_name(seat));
    }
    json_close(json);
}

void match_put_json(JsonWriter *json, const Match *match, gboolean is_live)
{
    const Board *board = &match->board;
    json_put_int(json, "id", (gint64)match->id);
    json_put_text(json, "game", board->rules->name);
    json_put_text(json, "state", match_state_name(is_live));
    json_put_text(json, "first", match->names[SEAT_FIRST]);
    json_put_text(json, "second", match->names[SEAT_SECOND]);
    put_seat(json, "turn", match_turn(match));
    json_put_text(json, "last_mover", match_last_mover(match));
    json_open_array(json, "moves");
    for (int ply = 0; ply < board->n_moves; ply++)
        json_put_text(json, NULL, board_move_name(board, ply));
    json_close(json);
    if (match->move_notes)
        put_move_notes(json, match);
    board_put_json(json, board);
    put_seat(json, "winner", match->winner);
    json_put_text(json, "reason", reason_name(match->reason));
    g_autofree char *description = match_describe(match);
    json_put_text(json, "description", description);
    if (match->reason == REASON_NONE) {
        put_clock(json, match);
        put_away(json, match);
    }
    json_put_text(json, "detail", match->detail);
    json_put_text(json, "started_at", time_text(match->started_at_ms).text);
    json_put_text(json, "ended_at",
                  match->reason == REASON_NONE ? NULL : time_text(match->ended_at_ms).text);
    json_put_bool(json, "rated", match->rated && match->reason != REASON_ABORTED);
    if (match->is_house_hurried)
        json_put_text(json, "why_unrated", HOUSE_HURRIED_CODE);
    json_put_bool(json, "provisional", match->provisional);
    json_put_text(json, "tournament", *match->tournament.name ? match->tournament.name : NULL);
    if (*match->tournament.name)
        json_put_int(json, "round", match->tournament.round);
}
