#include "tui/screen/draw_board.h"

#include "tui/screen/board_cursor.h"
#include "tui/screen/pictures.h"

#define BIG_NUMBERS_ROWS (BIG_NUMBER_ROWS + 3)
#define BIG_NUMBER_COLUMNS 14

typedef struct {
    int height, width;
    gboolean is_spaced; /* There is a gap between any two cells, and not just between blocks. */
} CellSize;

/* From the largest down. */
static const CellSize cell_sizes[] = {
    {9, 22, TRUE}, {7, 18, TRUE}, {5, 12, TRUE}, {4, 10, TRUE},
    {3, 8, TRUE},  {2, 6, TRUE},  {1, 3, TRUE},  {1, 3, FALSE},
};

typedef struct {
    Canvas *canvas;
    const GameRules *rules;
    GameView view;
    CellSize size;
    int top, left; /* Of the first cell. */
    int cursor;
} BoardDrawing;

static gboolean starts_block(const GameView *view, int index)
{
    return view->block_size > 0 && index % view->block_size == 0;
}

/* How far this row or column lies from the first. */
static int offset_of(const BoardDrawing *drawing, int index, int extent)
{
    int block_size = drawing->view.block_size;
    int gaps = drawing->size.is_spaced ? index : block_size > 0 ? index / block_size : 0;
    return index * extent + gaps;
}

static Rect cell_rect(const BoardDrawing *drawing, int row, int column)
{
    CellSize size = drawing->size;
    return (Rect){drawing->top + offset_of(drawing, row, size.height),
                  drawing->left + offset_of(drawing, column, size.width), size.height, size.width};
}

/* The room for the rows' numbers, and a space after them. */
static int row_label_columns(const GameView *view)
{
    return view->labels == VIEW_LABEL_EDGES ? 2 + (view->rows > 9) : 0;
}

/* With its labels, and without its numbers. */
static Rect grid_extent(const BoardDrawing *drawing)
{
    const GameView *view = &drawing->view;
    CellSize size = drawing->size;
    return (Rect){
        .height = offset_of(drawing, view->rows - 1, size.height) + size.height +
                  (view->labels != VIEW_LABEL_CELLS),
        .width = offset_of(drawing, view->columns - 1, size.width) + size.width +
                 row_label_columns(view),
    };
}

Rect draw_board_min_size(const Board *board)
{
    BoardDrawing drawing = {.size = cell_sizes[G_N_ELEMENTS(cell_sizes) - 1]};
    board_view(board, &drawing.view);
    Rect least = grid_extent(&drawing);
    least.height += drawing.view.n_numbers > 0;
    return least;
}

static Background block_background(const BoardDrawing *drawing, int row, int column)
{
    const GameView *view = &drawing->view;
    const ViewCell *cell = &view->cells[row * view->columns + column];
    int size = view->block_size;
    if (cell->block_owner != SEAT_NONE && cell->is_winning)
        return BG_WINNING;
    if (cell->block_owner != SEAT_NONE)
        return cell->block_owner == SEAT_FIRST ? BG_FIRST : BG_SECOND;
    for (int i = 0; i < size * size; i++) {
        int other_row = row - row % size + i / size;
        int other_column = column - column % size + i % size;
        if (view->cells[other_row * view->columns + other_column].move != MOVE_NONE)
            return BG_OPEN;
    }
    return BG_PAGE;
}

static void fill_blocks(const BoardDrawing *drawing)
{
    int size = drawing->view.block_size;
    for (int row = 0; size > 0 && row < drawing->view.rows; row += size) {
        for (int column = 0; column < drawing->view.columns; column += size) {
            Rect block = cell_rect(drawing, row, column);
            Rect last = cell_rect(drawing, row + size - 1, column + size - 1);
            block.height = last.top + last.height - block.top;
            block.width = last.left + last.width - block.left;
            canvas_fill(drawing->canvas, block, block_background(drawing, row, column));
        }
    }
}

/* Where there are blocks, only they are parted by lines. */
static gboolean has_grid_line(const BoardDrawing *drawing, int index)
{
    const GameView *view = &drawing->view;
    return view->block_size > 0 ? starts_block(view, index) : drawing->size.is_spaced;
}

static void draw_grid_lines(const BoardDrawing *drawing)
{
    const Canvas *canvas = drawing->canvas;
    const GameView *view = &drawing->view;
    Style style = {.fg = FG_FAINT};
    Rect last = cell_rect(drawing, view->rows - 1, view->columns - 1);
    for (int row = 1; row < view->rows; row++) {
        int y = cell_rect(drawing, row, 0).top - 1;
        for (int x = drawing->left; has_grid_line(drawing, row) && x < last.left + last.width; x++)
            canvas_text(canvas, y, x, style, canvas_glyph(canvas, "─", "-"));
    }
    for (int column = 1; column < view->columns; column++) {
        if (!has_grid_line(drawing, column))
            continue;
        int x = cell_rect(drawing, 0, column).left - 1;
        for (int y = drawing->top; y < last.top + last.height; y++)
            canvas_text(canvas, y, x, style, canvas_glyph(canvas, "│", "|"));
        for (int row = 1; row < view->rows; row++) {
            if (has_grid_line(drawing, row))
                canvas_text(canvas, cell_rect(drawing, row, 0).top - 1, x, style,
                            canvas_glyph(canvas, "┼", "+"));
        }
    }
}

static void draw_label(const BoardDrawing *drawing, Rect rect, const char *text,
                       gboolean has_cursor)
{
    Style style = {has_cursor ? FG_ACCENT : FG_FAINT, BG_PAGE, has_cursor};
    canvas_centred(drawing->canvas, rect, style, text);
}

static void draw_labels(const BoardDrawing *drawing)
{
    const GameView *view = &drawing->view;
    gboolean has_cursor = drawing->cursor != NO_CELL;
    for (int column = 0; view->labels != VIEW_LABEL_CELLS && column < view->columns; column++) {
        Rect above = rect_row(cell_rect(drawing, 0, column), -1);
        const char text[] = {(char)((view->labels == VIEW_LABEL_EDGES ? 'a' : '1') + column), '\0'};
        draw_label(drawing, above, text, has_cursor && drawing->cursor % view->columns == column);
        if (view->labels == VIEW_LABEL_COLUMNS)
            canvas_on_click(drawing->canvas, above, CLICK_CELL, column);
    }
    for (int row = 0; view->labels == VIEW_LABEL_EDGES && row < view->rows; row++) {
        Rect first = cell_rect(drawing, row, 0);
        int digits = row_label_columns(view) - 1;
        Rect beside = {first.top + first.height / 2, first.left - digits - 1, 1, digits};
        g_autofree char *text = g_strdup_printf("%*d", digits, row + 1);
        draw_label(drawing, beside, text, has_cursor && drawing->cursor / view->columns == row);
    }
}

static void draw_free_cell(const BoardDrawing *drawing, Rect rect, const ViewCell *cell,
                           Background bg)
{
    const Canvas *canvas = drawing->canvas;
    const GameView *view = &drawing->view;
    Style style = {bg == BG_FOCUS ? FG_TEXT : FG_FAINT, bg, FALSE};
    const char *text = canvas_glyph(canvas, "·", ".");
    if (view->labels == VIEW_LABEL_CELLS) {
        text = cell->move == MOVE_NONE ? "" : drawing->rules->move_names[cell->move];
    } else if (cell->block_owner != SEAT_NONE) {
        style.fg = seat_colour(cell->block_owner);
        if (canvas->palette != PALETTE_RICH)
            text = cell->block_owner == SEAT_FIRST ? "x" : "o";
    } else if (view->block_size > 0 && cell->move != MOVE_NONE) {
        style.fg = FG_ACCENT;
        text = canvas_glyph(canvas, "•", "*");
    } else if (view->block_size == 0 && drawing->size.is_spaced) {
        text = "";
    }
    canvas_centred(canvas, rect_centre(rect, 1, rect.width), style, text);
}

static void draw_brackets(const BoardDrawing *drawing, Rect rect, Background bg, const char *pair)
{
    Style style = {FG_ACCENT, bg, TRUE};
    int row = rect_centre(rect, 1, 1).top;
    canvas_text(drawing->canvas, row, rect.left, style, (const char[]){pair[0], '\0'});
    canvas_text(drawing->canvas, row, rect.left + rect.width - 1, style, pair + 1);
}

static void draw_cell(const BoardDrawing *drawing, int row, int column)
{
    Canvas *canvas = drawing->canvas;
    int index = row * drawing->view.columns + column;
    const ViewCell *cell = &drawing->view.cells[index];
    Rect rect = cell_rect(drawing, row, column);
    Background bg = index == drawing->cursor ? BG_FOCUS
                    : cell->is_winning       ? BG_WINNING
                    : cell->is_last          ? BG_LAST
                                             : block_background(drawing, row, column);
    canvas_fill(canvas, rect, bg);
    if (cell->mark == SEAT_NONE)
        draw_free_cell(drawing, rect, cell, bg);
    else
        picture_mark(canvas, rect, (Style){seat_colour(cell->mark), bg, TRUE}, cell->mark);
    /* A background colour is hard to see in a small cell, and some terminals have none. */
    if (cell->is_last && (rect.height == 1 || canvas->palette != PALETTE_RICH))
        draw_brackets(drawing, rect, bg, "()");
    canvas_on_click(canvas, rect, CLICK_CELL, index);
}

static void draw_big_numbers(const BoardDrawing *drawing, Rect area)
{
    const GameView *view = &drawing->view;
    Rect place = rect_centre(area, area.height, view->n_numbers * BIG_NUMBER_COLUMNS);
    place.width = BIG_NUMBER_COLUMNS;
    for (int i = 0; i < view->n_numbers; i++) {
        g_autofree char *label =
            g_strdup_printf("%s: %d", view->numbers[i].label, view->numbers[i].value);
        Style style = {.fg = i == 0 ? FG_ACCENT : FG_TEXT};
        Rect digits = {place.top, place.left, BIG_NUMBER_ROWS, place.width};
        picture_number(drawing->canvas, digits, style, view->numbers[i].value);
        canvas_centred(drawing->canvas, rect_row(place, BIG_NUMBER_ROWS), style, label);
        place.left += BIG_NUMBER_COLUMNS;
    }
}

static void draw_small_numbers(const BoardDrawing *drawing, Rect area)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < drawing->view.n_numbers; i++) {
        const ViewNumber *number = &drawing->view.numbers[i];
        g_string_append_printf(line, "%s%s: %d", i ? "   " : "", number->label, number->value);
    }
    canvas_centred(drawing->canvas, area, (Style){.fg = FG_ACCENT}, line->str);
}

void draw_board(Canvas *canvas, Rect area, const Board *board, int cursor)
{
    BoardDrawing drawing = {.canvas = canvas, .rules = board->rules, .cursor = cursor};
    const GameView *view = &drawing.view;
    board_view(board, &drawing.view);
    int number_rows = view->n_numbers > 0;
    Rect grid = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(cell_sizes); i++) {
        drawing.size = cell_sizes[i];
        grid = grid_extent(&drawing);
        if (grid.height + number_rows <= area.height && grid.width <= area.width)
            break;
    }
    if (number_rows && canvas->has_unicode && grid.height + BIG_NUMBERS_ROWS <= area.height &&
        view->n_numbers * BIG_NUMBER_COLUMNS <= area.width)
        number_rows = BIG_NUMBERS_ROWS;

    Rect rest = rect_centre(area, grid.height + number_rows, area.width);
    if (number_rows == BIG_NUMBERS_ROWS)
        draw_big_numbers(&drawing, rect_cut_top(&rest, number_rows));
    else
        draw_small_numbers(&drawing, rect_cut_bottom(&rest, number_rows));
    grid = rect_centre(rest, grid.height, grid.width);
    drawing.top = grid.top + (view->labels != VIEW_LABEL_CELLS);
    drawing.left = grid.left + row_label_columns(view);

    fill_blocks(&drawing);
    draw_grid_lines(&drawing);
    draw_labels(&drawing);
    for (int cell = 0; cell < view->rows * view->columns; cell++)
        draw_cell(&drawing, cell / view->columns, cell % view->columns);
}
