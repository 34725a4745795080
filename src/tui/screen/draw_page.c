/* A page of text, with its question: a menu, a form or a dialog. */
#include "tui/screen/board_cursor.h"
#include "tui/screen/draw_board.h"
#include "tui/screen/pictures.h"
#include "tui/screen/screen_private.h"

#include <curses.h>
#include <string.h>

#define MIN_COLUMNS 30
#define USUAL_COLUMNS 62
#define LABEL_COLUMNS 9
#define LOGO_ROWS 5
#define LOGO_MARK_COLUMNS 12
#define LAST_BOARD_ROWS 18
#define CHOICE_MARGIN_COLUMNS 6
#define MARGIN_ROWS 2
#define DETAIL_ROWS 3
#define MIN_CHOICE_ROWS 2
#define MIN_SHORT_BODY_ROWS 2

/* Wide enough, if it can be, to keep a command that the user will copy on one line. */
static int page_width(const Screen *screen, int columns)
{
    int width = USUAL_COLUMNS;
    const char *body = screen->ui.state.body;
    g_auto(GStrv) lines = g_strsplit(body ? body : "", "\n", -1);
    for (char **line = lines; *line; line++)
        width = MAX(width, (int)strlen(*line));
    const Question *question = &screen->question;
    for (int i = 0; question->kind == ASK_CHOICE && i < question->count; i++)
        width = MAX(width, (int)strlen(question->choices[i].label) + CHOICE_MARGIN_COLUMNS);
    return MIN(width, MAX(columns, MIN_COLUMNS) - 2);
}

static int question_height(const Screen *screen, int width)
{
    const Question *question = &screen->question;
    switch (question->kind) {
    case ASK_YES_NO:
        return screen_dialog_height(screen, width);
    case ASK_FIELDS:
        return question->count + 2;
    case ASK_CHOICE:
        return question->count + DETAIL_ROWS;
    default:
        return wrapped_height(question->text, width);
    }
}

static int notice_height(const Screen *screen, int width)
{
    Style style;
    return wrapped_height(screen_notice(screen, &style), width);
}

/* A menu scrolls, and text gives way to a question. */
Rect draw_page_min_size(const Screen *screen, int width)
{
    width = page_width(screen, width);
    const Question *question = &screen->question;
    int height = question->kind == ASK_CHOICE ? MIN_CHOICE_ROWS : question_height(screen, width);
    return (Rect){.height = 2 + height, .width = MIN_COLUMNS};
}

static void draw_logo(const Canvas *canvas, Rect area)
{
    Rect place = rect_centre(area, LOGO_ROWS, 3 * LOGO_MARK_COLUMNS);
    place.width = LOGO_MARK_COLUMNS;
    for (int i = 1; i <= 3; i++) {
        picture_mark(canvas, place, (Style){.fg = seat_colour(seat_at_ply(i))}, seat_at_ply(i));
        place.left += LOGO_MARK_COLUMNS;
    }
}

/* With the gap below it; 0 where there is no room. */
static int picture_height(const UiState *state, int spare_rows, int width)
{
    if (!state->has_last_board)
        return spare_rows > LOGO_ROWS + MARGIN_ROWS && width >= 3 * LOGO_MARK_COLUMNS
                   ? LOGO_ROWS + 1
                   : 0;
    Rect least = draw_board_min_size(&state->match.board);
    if (spare_rows <= least.height || width < least.width)
        return 0;
    return CLAMP(spare_rows - MARGIN_ROWS, least.height + 1, LAST_BOARD_ROWS);
}

static void draw_picture(Screen *screen, Rect area)
{
    const UiState *state = &screen->ui.state;
    rect_cut_bottom(&area, 1);
    if (area.height > 0 && state->has_last_board)
        draw_board(&screen->canvas, area, &state->match.board, NO_CELL);
    else if (area.height > 0)
        draw_logo(&screen->canvas, area);
}

static void draw_choices(Screen *screen, Rect area)
{
    Canvas *canvas = &screen->canvas;
    const Question *question = &screen->question;
    const char *detail = question->choices[screen->focus].detail;
    if (area.height >= DETAIL_ROWS + MIN(question->count, 2 * DETAIL_ROWS)) {
        Rect below = rect_cut_bottom(&area, DETAIL_ROWS);
        rect_cut_top(&below, 1);
        canvas_paragraph(canvas, below, (Style){.fg = FG_FAINT}, detail ? detail : "", FALSE);
    }
    int first = MAX(screen->focus - area.height + 1, 0);
    for (int i = first; i < question->count && i - first < area.height; i++) {
        gboolean has_focus = i == screen->focus;
        Style style = {FG_TEXT, has_focus ? BG_FOCUS : BG_PAGE, has_focus};
        Rect row = rect_row(area, i - first);
        g_autofree char *text =
            g_strdup_printf("%s %c  %s", has_focus ? canvas_glyph(canvas, "▶", ">") : " ",
                            i < 9 ? '1' + i : ' ', question->choices[i].label);
        canvas_fill(canvas, row, style.bg);
        canvas_clipped(canvas, row, style, text);
        canvas_on_click(canvas, row, CLICK_ITEM, i);
    }
}

/* Returns the column after the text. */
static int draw_field(Screen *screen, Rect row, int index)
{
    Canvas *canvas = &screen->canvas;
    const FormField *field = &screen->question.fields[index];
    gboolean has_focus = index == screen->focus;
    Rect box = {row.top, row.left + LABEL_COLUMNS, 1, row.width - LABEL_COLUMNS};
    Style label = {has_focus ? FG_ACCENT : FG_TEXT, BG_PAGE, has_focus};
    Style text = {FG_TEXT, has_focus && screen->is_field_selected ? BG_FOCUS : BG_BAR, has_focus};
    int hidden = MAX((int)strlen(field->text) - (box.width - 2), 0);
    canvas_text(canvas, row.top, row.left, label, field->label);
    canvas_fill(canvas, box, BG_BAR);
    canvas_on_click(canvas, row, CLICK_ITEM, index);
    return canvas_text(canvas, row.top, box.left + 1, text, field->text + hidden);
}

static void draw_fields(Screen *screen, Rect area)
{
    int count = screen->question.count;
    canvas_button(&screen->canvas, area.top + count + 1, area.left + LABEL_COLUMNS, "OK", KEY_SEND,
                  FALSE);
    int caret = 0;
    for (int i = 0; i < count; i++) {
        int end = draw_field(screen, rect_row(area, i), i);
        caret = i == screen->focus ? end : caret;
    }
    move(area.top + screen->focus, caret);
}

static void draw_question(Screen *screen, Rect area)
{
    const Question *question = &screen->question;
    if (question->kind == ASK_YES_NO)
        screen_draw_dialog(screen, area);
    else if (question->kind == ASK_FIELDS)
        draw_fields(screen, area);
    else if (question->kind == ASK_CHOICE)
        draw_choices(screen, area);
    else if (question->text)
        canvas_paragraph(&screen->canvas, area, (Style){.fg = FG_ACCENT}, question->text, FALSE);
}

static int first_paragraph_height(const char *text, int width)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n\n", 2);
    return wrapped_height(paragraphs[0], width);
}

/* Takes as many of the rows that are wanted as are left. */
static int take_rows(int *rows_left, int wanted)
{
    int rows = CLAMP(wanted, 0, *rows_left);
    *rows_left -= rows;
    return rows;
}

void draw_page(Screen *screen, Rect area)
{
    const Canvas *canvas = &screen->canvas;
    const UiState *state = &screen->ui.state;
    int width = page_width(screen, area.width);
    gboolean is_form = screen->question.kind == ASK_FIELDS;

    /* Rows go to the most important parts first. A form keeps two for errors, so that it does not
     * jump. */
    int left = area.height - 1;
    int question_rows = take_rows(&left, draw_page_min_size(screen, area.width).height - 2);
    int body_rows = take_rows(&left, state->short_body ? MIN_SHORT_BODY_ROWS : 0);
    int notice_rows = take_rows(&left, notice_height(screen, width));
    const char *text = state->body ? state->body : "";
    if (state->short_body && first_paragraph_height(text, width) > body_rows + left)
        text = state->short_body;
    body_rows += take_rows(&left, wrapped_height(*text ? text : NULL, width) - body_rows);
    question_rows += take_rows(&left, question_height(screen, width) - question_rows);
    int title_gap = take_rows(&left, 1);
    int body_gap = take_rows(&left, body_rows > 0 && question_rows > 0);
    int notice_gap = take_rows(&left, notice_rows > 0 || is_form);
    take_rows(&left, is_form ? 2 - notice_rows : 0);
    int picture_rows = take_rows(&left, picture_height(state, left, width));

    Rect page = rect_centre(area, area.height - left, width);
    draw_picture(screen, rect_cut_top(&page, picture_rows));
    canvas_clipped(canvas, rect_cut_top(&page, 1 + title_gap), (Style){FG_ACCENT, .is_bold = TRUE},
                   state->title ? state->title : "");
    Rect body = rect_cut_top(&page, body_rows);
    canvas_paragraph(canvas, body, (Style){0}, text, FALSE);
    rect_cut_top(&page, body_gap);
    Rect question = rect_cut_top(&page, question_rows);
    rect_cut_top(&page, notice_gap);
    Style style;
    const char *notice = screen_notice(screen, &style);
    canvas_paragraph(canvas, page, style, notice ? notice : "", FALSE);
    draw_question(screen, question);
}
