#include "web/match_json.h"

#include <stdio.h>
#include <time.h>

TimeText time_text(gint64 ms)
{
    TimeText out = {0};
    time_t seconds = ms / 1000;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t length = strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(out.text + length, sizeof out.text - length, ".%03dZ", (int)(ms % 1000));
    return out;
}

const char *match_state_name(gboolean is_live)
{
    return is_live ? "live" : "finished";
}

void text_json_append(GString *out, const char *text_or_null)
{
    if (!text_or_null) {
        g_string_append(out, "null");
        return;
    }
    g_string_append_c(out, '"');
    for (const char *c = text_or_null; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(out, '\\');
        if (g_ascii_isprint(*c))
            g_string_append_c(out, *c);
        else
            g_string_append_printf(out, "\\u%04x", (guchar)*c);
    }
    g_string_append_c(out, '"');
}

static void put_digits(GString *out, guint64 number)
{
    if (number >= 10)
        put_digits(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

/* A comma, unless this is the first item of its array or object. */
static void separate(GString *out)
{
    char last = out->str[out->len - 1];
    if (last != '[' && last != '{')
        g_string_append_c(out, ',');
}

static void put_key(GString *out, const char *key)
{
    separate(out);
    text_json_append(out, key);
    g_string_append_c(out, ':');
}

static void put_text(GString *out, const char *key, const char *text_or_null)
{
    put_key(out, key);
    text_json_append(out, text_or_null);
}

static void put_raw(GString *out, const char *key, const char *json)
{
    put_key(out, key);
    g_string_append(out, json);
}

static void put_seat(GString *out, const char *key, Seat seat)
{
    put_text(out, key, seat == SEAT_NONE ? NULL : seat_name(seat));
}

static void put_rows(GString *out, const GameView *view)
{
    put_raw(out, "board", "[");
    for (int row = 0; row < view->rows; row++) {
        separate(out);
        g_string_append_c(out, '[');
        for (int column = 0; column < view->columns; column++) {
            separate(out);
            text_json_append(out, seat_mark(view->cells[row * view->columns + column].mark));
        }
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, ']');
}

static bool is_last(const ViewCell *cell)
{
    return cell->is_last;
}

static bool is_winning(const ViewCell *cell)
{
    return cell->is_winning;
}

static bool is_firsts(const ViewCell *cell)
{
    return cell->block_owner == SEAT_FIRST;
}

static bool is_seconds(const ViewCell *cell)
{
    return cell->block_owner == SEAT_SECOND;
}

static void put_cells(GString *out, const char *key, const GameView *view,
                      bool (*is_wanted)(const ViewCell *cell))
{
    put_raw(out, key, "[");
    for (int i = 0; i < view->rows * view->columns; i++) {
        if (is_wanted(&view->cells[i])) {
            separate(out);
            put_digits(out, i);
        }
    }
    g_string_append_c(out, ']');
}

static void put_legal(GString *out, const GameView *view, const GameRules *rules)
{
    put_raw(out, "legal", "{");
    for (int i = 0; i < view->rows * view->columns; i++) {
        if (view->cells[i].move == MOVE_NONE)
            continue;
        separate(out);
        g_string_append_c(out, '"');
        put_digits(out, i);
        g_string_append(out, "\":");
        text_json_append(out, rules->move_names[view->cells[i].move]);
    }
    g_string_append_c(out, '}');
}

static void put_numbers(GString *out, const GameView *view)
{
    put_raw(out, "numbers", "[");
    for (int i = 0; i < view->n_numbers; i++) {
        separate(out);
        g_string_append_c(out, '{');
        put_text(out, "label", view->numbers[i].label);
        g_string_append_printf(out, ",\"value\":%d}", view->numbers[i].value);
    }
    g_string_append_c(out, ']');
}

static void put_board(GString *out, const Board *board)
{
    static const char *const labels[] = {[VIEW_LABEL_CELLS] = "cells",
                                         [VIEW_LABEL_COLUMNS] = "columns",
                                         [VIEW_LABEL_EDGES] = "edges"};
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    put_text(out, "position", position);

    GameView view;
    board_view(board, &view);
    put_rows(out, &view);
    put_raw(out, "view", "{");
    put_text(out, "labels", labels[view.labels]);
    put_key(out, "block_size");
    put_digits(out, view.block_size);
    put_cells(out, "last", &view, is_last);
    put_cells(out, "winning", &view, is_winning);
    put_cells(out, "first_owns", &view, is_firsts);
    put_cells(out, "second_owns", &view, is_seconds);
    put_legal(out, &view, board->rules);
    put_numbers(out, &view);
    g_string_append_c(out, '}');
}

void board_json_append(GString *out, const Board *board)
{
    g_string_append_c(out, '{');
    put_board(out, board);
    g_string_append_c(out, '}');
}

void match_json_append(GString *out, const Match *match, gboolean is_live)
{
    const Board *board = &match->board;
    g_string_append(out, "{\"id\":");
    put_digits(out, match->id);
    put_text(out, "game", board->rules->name);
    put_text(out, "state", match_state_name(is_live));
    put_text(out, "first", match->names[SEAT_FIRST]);
    put_text(out, "second", match->names[SEAT_SECOND]);
    put_seat(out, "turn", match_turn(match));
    put_text(out, "last_mover", match_last_mover(match));
    put_raw(out, "moves", "[");
    for (int ply = 0; ply < board->n_moves; ply++) {
        separate(out);
        text_json_append(out, board_move_name(board, ply));
    }
    g_string_append_c(out, ']');
    put_board(out, board);
    put_seat(out, "winner", match->winner);
    put_text(out, "reason", reason_name(match->reason));
    put_text(out, "detail", match->detail);
    put_text(out, "started_at", time_text(match->started_at_ms).text);
    put_text(out, "ended_at",
             match->reason == REASON_NONE ? NULL : time_text(match->ended_at_ms).text);
    put_raw(out, "rated", match->rated && match->reason != REASON_ABORTED ? "true" : "false");
    put_raw(out, "provisional", match->provisional ? "true" : "false");
    g_string_append_c(out, '}');
}
