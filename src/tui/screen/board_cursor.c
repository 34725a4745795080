#include "tui/screen/board_cursor.h"

#include <glib.h>

Move cursor_move_at(const GameRules *rules, const GameView *view, int cell)
{
    if (view->cells[cell].move != MOVE_NONE)
        return view->cells[cell].move;
    int row = cell / view->columns;
    int column = cell % view->columns;
    g_autofree char *name =
        view->labels == VIEW_LABEL_EDGES
            ? g_strdup_printf("%c%d", 'a' + column, row + 1)
            : g_strdup_printf("%d", (view->labels == VIEW_LABEL_COLUMNS ? column : cell) + 1);
    return game_find_move(rules, name);
}

static bool is_playable(const GameView *view, int cell)
{
    const ViewCell *here = &view->cells[cell];
    if (view->labels != VIEW_LABEL_COLUMNS || here->move == MOVE_NONE)
        return here->move != MOVE_NONE;
    int below = cell + view->columns;
    return here->mark == SEAT_NONE &&
           (below >= view->rows * view->columns || view->cells[below].mark != SEAT_NONE);
}

int cursor_nearest_playable(const GameView *view, int cell)
{
    int row = cell == NO_CELL ? view->rows / 2 : cell / view->columns;
    int column = cell == NO_CELL ? view->columns / 2 : cell % view->columns;
    int nearest = NO_CELL;
    int least = G_MAXINT;
    for (int other = 0; other < view->rows * view->columns; other++) {
        int down = view->labels == VIEW_LABEL_COLUMNS ? 0 : other / view->columns - row;
        int right = other % view->columns - column;
        if (is_playable(view, other) && down * down + right * right < least) {
            least = down * down + right * right;
            nearest = other;
        }
    }
    return nearest;
}

static int next_open_column(const GameView *view, int cell, int right)
{
    for (int column = cell % view->columns + right; column >= 0 && column < view->columns;
         column += right) {
        int landing = cursor_nearest_playable(view, column);
        if (landing % view->columns == column)
            return landing;
    }
    return cell;
}

int cursor_step(const GameView *view, int cell, int down, int right)
{
    if (view->labels == VIEW_LABEL_COLUMNS)
        return right ? next_open_column(view, cell, right) : cell;
    int row = CLAMP(cell / view->columns + down, 0, view->rows - 1);
    int column = CLAMP(cell % view->columns + right, 0, view->columns - 1);
    return row * view->columns + column;
}
