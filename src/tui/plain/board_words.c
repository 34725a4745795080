#include "tui/plain/board_words.h"

#include <glib.h>

/* Starts the next item of a list that follows a colon. */
static void append_separator(GString *text)
{
    g_string_append(text, text->str[text->len - 1] == ':' ? " " : ", ");
}

static void end_list(GString *text)
{
    g_string_append(text, text->str[text->len - 1] == ':' ? " empty.\n" : ".\n");
}

/* Lists every cell, which suits only a small board. */
static void append_row(GString *text, const GameView *view, int row)
{
    g_string_append_printf(text, "Row %d:", row + 1);
    for (int column = 0; column < view->columns; column++) {
        Seat mark = view->cells[row * view->columns + column].mark;
        append_separator(text);
        g_string_append(text, mark == SEAT_NONE ? "empty" : seat_mark(mark));
    }
    end_list(text);
}

static void append_column(GString *text, const GameView *view, int column)
{
    gboolean is_empty = view->cells[(view->rows - 1) * view->columns + column].mark == SEAT_NONE;
    g_string_append_printf(text, "Column %d%s:", column + 1, is_empty ? "" : ", from the bottom");
    for (int row = view->rows - 1; row >= 0; row--) {
        Seat mark = view->cells[row * view->columns + column].mark;
        if (mark == SEAT_NONE)
            continue;
        append_separator(text);
        g_string_append(text, seat_mark(mark));
    }
    end_list(text);
}

static void append_block(GString *text, const GameView *view, int top, int left, int size)
{
    g_string_append_printf(text, "Board %c%d to %c%d:", 'a' + left, top + 1, 'a' + left + size - 1,
                           top + size);
    Seat owner = view->cells[top * view->columns + left].block_owner;
    if (owner != SEAT_NONE)
        g_string_append_printf(text, " won by %s", seat_mark(owner));
    for (int i = 0; owner == SEAT_NONE && i < size * size; i++) {
        int row = top + i / size;
        int column = left + i % size;
        Seat mark = view->cells[row * view->columns + column].mark;
        if (mark == SEAT_NONE)
            continue;
        append_separator(text);
        g_string_append_printf(text, "%s at %c%d", seat_mark(mark), 'a' + column, row + 1);
    }
    end_list(text);
}

/* On a large board, only the rows that hold a mark. */
static void append_marks(GString *text, const GameView *view)
{
    for (int row = 0; row < view->rows; row++) {
        gsize start = text->len;
        for (int column = 0; column < view->columns; column++) {
            Seat mark = view->cells[row * view->columns + column].mark;
            if (mark == SEAT_NONE)
                continue;
            if (text->len == start)
                g_string_append_printf(text, "Row %d:", row + 1);
            append_separator(text);
            g_string_append_printf(text, "%s at %c%d", seat_mark(mark), 'a' + column, row + 1);
        }
        if (text->len > start)
            end_list(text);
    }
    if (text->len == 0)
        g_string_append(text, "The board is empty.\n");
}

static gboolean offers_every_free_cell(const GameView *view)
{
    for (int i = 0; i < view->rows * view->columns; i++) {
        if (view->cells[i].mark == SEAT_NONE && view->cells[i].move == MOVE_NONE)
            return FALSE;
    }
    return TRUE;
}

static void append_cells(GString *text, const GameView *view)
{
    int size = view->block_size;
    if (size > 0) {
        for (int top = 0; top < view->rows; top += size) {
            for (int left = 0; left < view->columns; left += size)
                append_block(text, view, top, left, size);
        }
    } else if (view->labels == VIEW_LABEL_EDGES) {
        append_marks(text, view);
    } else if (view->labels == VIEW_LABEL_COLUMNS) {
        for (int column = 0; column < view->columns; column++)
            append_column(text, view, column);
    } else if (view->rows > 1) { /* A lone row is only a choice of moves. */
        for (int row = 0; row < view->rows; row++)
            append_row(text, view, row);
    }
}

char *board_words(const Board *board)
{
    GameView view;
    board_view(board, &view);
    GString *text = g_string_new(NULL);
    append_cells(text, &view);
    for (int i = 0; i < view.n_numbers; i++)
        g_string_append_printf(text, "%s: %d\n", view.numbers[i].label, view.numbers[i].value);
    if (view.labels == VIEW_LABEL_EDGES && view.block_size == 0 && offers_every_free_cell(&view) &&
        board->outcome == OUTCOME_OPEN) {
        g_string_append_printf(text, "Legal moves: any free cell from a1 to %c%d.",
                               'a' + view.columns - 1, view.rows);
    } else if (board->outcome == OUTCOME_OPEN) {
        Move moves[GAME_MAX_MOVES];
        int count = board_legal_moves(board, moves);
        g_string_append(text, "Legal moves:");
        for (int i = 0; i < count; i++) {
            append_separator(text);
            g_string_append(text, board->rules->move_names[moves[i]]);
        }
        end_list(text);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
