#include "games/board_text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    BoardText out;
    size_t length;
    const char *prefix;
    const GameRules *rules;
    GameView view;
} Drawing;

__attribute__((format(printf, 2, 3))) static void put(Drawing *drawing, const char *format, ...)
{
    char *end = drawing->out.text + drawing->length;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, sizeof drawing->out.text - drawing->length, format, arguments);
    va_end(arguments);
    drawing->length += strlen(end);
}

static void end_line(Drawing *drawing)
{
    while (drawing->length > 0 && drawing->out.text[drawing->length - 1] == ' ')
        drawing->length--;
    put(drawing, "\n");
}

/* Whether a line is ruled before this row or column. Cells that show their moves are all boxed. */
static bool is_ruled(const GameView *view, int index)
{
    int spacing = view->labels == VIEW_LABEL_CELLS ? 1 : view->block_size;
    return index > 0 && spacing > 0 && index % spacing == 0;
}

/* The room for the rows' numbers, and a space after them. */
static int margin(const GameView *view)
{
    return view->labels == VIEW_LABEL_EDGES ? 2 + (view->rows > 9) : 0;
}

static void draw_column_labels(Drawing *drawing)
{
    const GameView *view = &drawing->view;
    put(drawing, "%s%*s", drawing->prefix, margin(view), "");
    for (int column = 0; column < view->columns; column++) {
        char first = view->labels == VIEW_LABEL_EDGES ? 'a' : '1';
        put(drawing, "%s %c ", is_ruled(view, column) ? " " : "", first + column);
    }
    end_line(drawing);
}

static void draw_rule(Drawing *drawing)
{
    put(drawing, "%s%*s", drawing->prefix, margin(&drawing->view), "");
    for (int column = 0; column < drawing->view.columns; column++)
        put(drawing, "%s---", is_ruled(&drawing->view, column) ? "+" : "");
    end_line(drawing);
}

static const char *cell_text(const Drawing *drawing, const ViewCell *cell)
{
    const GameView *view = &drawing->view;
    if (cell->mark != SEAT_NONE)
        return seat_mark(cell->mark);
    if (view->labels == VIEW_LABEL_CELLS)
        return cell->move == MOVE_NONE ? " " : drawing->rules->move_names[cell->move];
    if (cell->block_owner != SEAT_NONE)
        return cell->block_owner == SEAT_FIRST ? "x" : "o";
    /* Only blocks keep a player from a free cell. */
    return view->block_size > 0 && cell->move != MOVE_NONE ? "*" : ".";
}

static void draw_row(Drawing *drawing, int row)
{
    const GameView *view = &drawing->view;
    put(drawing, "%s", drawing->prefix);
    if (view->labels == VIEW_LABEL_EDGES)
        put(drawing, "%*d ", margin(view) - 1, row + 1);
    for (int column = 0; column < view->columns; column++) {
        const ViewCell *cell = &view->cells[row * view->columns + column];
        put(drawing, "%s %s ", is_ruled(view, column) ? "|" : "", cell_text(drawing, cell));
    }
    end_line(drawing);
}

static void draw_numbers(Drawing *drawing)
{
    put(drawing, "%s", drawing->prefix);
    for (int i = 0; i < drawing->view.n_numbers; i++) {
        const ViewNumber *number = &drawing->view.numbers[i];
        put(drawing, "%s%s: %d", i ? ", " : "", number->label, number->value);
    }
    end_line(drawing);
}

BoardText board_text(const Board *board, const char *prefix)
{
    Drawing drawing = {.prefix = prefix, .rules = board->rules};
    board_view(board, &drawing.view);
    if (drawing.view.labels != VIEW_LABEL_CELLS)
        draw_column_labels(&drawing);
    for (int row = 0; row < drawing.view.rows; row++) {
        if (is_ruled(&drawing.view, row))
            draw_rule(&drawing);
        draw_row(&drawing, row);
    }
    if (drawing.view.n_numbers > 0)
        draw_numbers(&drawing);
    return drawing.out;
}
