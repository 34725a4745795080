/* What every screen has: the title bar, the key hints, and room for a trace. */
#include "tui/screen/screen_private.h"

#include <curses.h>
#include <string.h>

#define QUIT_BUTTON_COLUMNS 9
#define YES_NO_COLUMNS 16
#define FULL_HINTS_COLUMNS 56
#define BAR_ROWS 2
#define TRACE_ROWS 4

typedef struct {
    gboolean applies;
    const char *keys;
    const char *meaning;
    int key; /* What a click on it presses, or 0. */
} KeyHint;

static int hint_width(const KeyHint *hint)
{
    return (int)(g_utf8_strlen(hint->keys, -1) + strlen(hint->meaning)) + 4;
}

static void draw_hint(Screen *screen, Rect row, const KeyHint *hint)
{
    Canvas *canvas = &screen->canvas;
    int end =
        canvas_text(canvas, row.top, row.left + 1, (Style){FG_ACCENT, BG_BAR, TRUE}, hint->keys);
    end = canvas_text(canvas, row.top, end + 1, (Style){.bg = BG_BAR}, hint->meaning);
    if (hint->key)
        canvas_on_click(canvas, (Rect){row.top, row.left, 1, end - row.left}, CLICK_KEY, hint->key);
}

static char *describe_ways_to_move(const UiState *state, int width)
{
    const GameRules *rules = state->match.board.rules;
    if (!state->has_match)
        return NULL;
    return g_strdup_printf("%s-%s%s", rules->move_names[0],
                           rules->move_names[rules->n_move_names - 1],
                           width >= FULL_HINTS_COLUMNS ? ", click or arrows+Enter" : "");
}

/* The hint for quitting is always drawn; the others are drawn as far as they fit. */
static void draw_hints(Screen *screen, Rect row)
{
    const Question *question = &screen->question;
    g_autofree char *ways_to_move = describe_ways_to_move(&screen->ui.state, row.width);
    const Canvas *canvas = &screen->canvas;
    const char *up_down = canvas_glyph(canvas, "↑↓", "up/down");
    QuestionKind kind = question->kind;
    const KeyHint hints[] = {
        {kind == ASK_MOVE, ways_to_move, "play", 0},
        {kind == ASK_YES_NO, "y", "yes", 'y'},
        {kind == ASK_YES_NO, "n", "no", 'n'},
        {kind == ASK_FIELDS, "Enter", "go on", '\n'},
        {kind == ASK_FIELDS, "Tab", "next field", '\t'},
        {kind == ASK_CHOICE, "Enter", "choose", '\n'},
        {kind == ASK_CHOICE, up_down, "move", 0},
        {kind == ASK_BROWSE, canvas_glyph(canvas, "→", "right"), "next", KEY_RIGHT},
        {kind == ASK_BROWSE, canvas_glyph(canvas, "←", "left"), "back", KEY_LEFT},
        {kind == ASK_BROWSE, "Home", "start", KEY_HOME},
        {kind == ASK_BROWSE, "End", "result", KEY_END},
        {kind != ASK_BROWSE && screen_can_look_back(screen), up_down, "look back", KEY_UP},
        {question->may_go_back, "Esc", "back", ESCAPE_KEY},
        {question->may_resign, "r", "resign", 'r'},
    };
    KeyHint leave = {TRUE, "q", "quit", QUIT_BUTTON_KEY};
    if (question->kind == ASK_FIELDS)
        leave.keys = question->may_go_back ? "Ctrl-C" : "Esc";
    if (question->kind == ASK_ANY_KEY)
        leave = (KeyHint){TRUE, "Press any key", "to leave", QUIT_BUTTON_KEY};

    canvas_fill(&screen->canvas, row, BG_BAR);
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
        if (!hints[i].applies)
            continue;
        if (row.left + hint_width(&hints[i]) + hint_width(&leave) - 2 > row.width)
            break;
        draw_hint(screen, row, &hints[i]);
        row.left += hint_width(&hints[i]);
    }
    draw_hint(screen, row, &leave);
}

static void draw_title_bar(Screen *screen, Rect row)
{
    Canvas *canvas = &screen->canvas;
    const UiState *state = &screen->ui.state;
    const char *dot = canvas_glyph(canvas, "·", "-");
    g_autoptr(GString) title = g_string_new(NULL);
    if (state->has_match)
        g_string_append_printf(title, " %s %s", dot, state->match.board.rules->title);
    if (state->has_match && state->has_public_id)
        g_string_append_printf(title, " %s match %" G_GUINT64_FORMAT, dot, state->match.id);
    if (state->location)
        g_string_append_printf(title, " %s %s", dot, state->location);

    canvas_fill(canvas, row, BG_BAR);
    int end = canvas_text(canvas, row.top, 1, (Style){FG_ACCENT, BG_BAR, TRUE}, "Noughts");
    int button = row.width - QUIT_BUTTON_COLUMNS;
    canvas_clipped(canvas, (Rect){row.top, end, 1, button - end - 1}, (Style){.bg = BG_BAR},
                   title->str);
    canvas_button(canvas, row.top, button, "Quit", QUIT_BUTTON_KEY, FALSE);
}

const char *screen_notice(const Screen *screen, Style *style)
{
    const UiState *state = &screen->ui.state;
    gboolean is_warning = screen->is_resigning || screen->input_error || state->is_warning;
    *style = (Style){.fg = is_warning ? FG_WARNING : FG_TEXT};
    if (screen->is_resigning)
        return "Press r again to resign this match.";
    return screen->input_error ? screen->input_error : state->note;
}

void screen_draw_yes_no(Screen *screen, Rect row)
{
    row = rect_centre(row, 1, YES_NO_COLUMNS);
    int end = canvas_button(&screen->canvas, row.top, row.left, "Yes", 'y', screen->focus == 0);
    canvas_button(&screen->canvas, row.top, end + 3, "No", 'n', screen->focus == 1);
}

int screen_dialog_height(const Screen *screen, int width)
{
    return wrapped_height(screen->question.text, width - 4) + 4;
}

void screen_draw_dialog(Screen *screen, Rect rect)
{
    canvas_frame(&screen->canvas, rect, (Style){.fg = FG_ACCENT});
    Rect inside = {rect.top + 1, rect.left + 2, rect.height - 2, rect.width - 4};
    screen_draw_yes_no(screen, rect_cut_bottom(&inside, 1));
    canvas_paragraph(&screen->canvas, inside, (Style){.is_bold = TRUE}, screen->question.text,
                     TRUE);
}

static void draw_trace(Screen *screen, Rect *area, int spare_rows)
{
    if (!screen->stderr_capture)
        return;
    int rows = screen->is_tracing ? CLAMP(spare_rows, 0, TRACE_ROWS) : 0;
    g_auto(GStrv) lines = stderr_capture_tail(screen->stderr_capture, rows);
    Rect pane = rect_cut_bottom(area, rows);
    for (int row = 0; row < rows && lines[row]; row++)
        canvas_clipped(&screen->canvas, rect_row(pane, row), (Style){.fg = FG_FAINT}, lines[row]);
}

static void draw_too_small(Screen *screen, Rect area, Rect least)
{
    g_autofree char *text = g_strdup_printf(
        "This needs a terminal of %dx%d, not %dx%d. Enlarge it, or press q and use --plain.",
        MAX(least.width, area.width), MAX(least.height, area.height), area.width, area.height);
    canvas_paragraph(&screen->canvas, area, (Style){.fg = FG_WARNING}, text, FALSE);
}

void screen_draw(Screen *screen)
{
    gboolean has_match = screen->ui.state.has_match;
    Rect area = canvas_begin(&screen->canvas);
    Rect least = has_match ? draw_match_min_size(screen) : draw_page_min_size(screen, area.width);
    least.height += BAR_ROWS;
    screen->is_too_small = area.height < least.height || area.width < least.width;
    draw_trace(screen, &area, area.width < least.width ? 0 : area.height - least.height);
    if (screen->is_too_small) {
        draw_too_small(screen, area, least);
    } else {
        draw_title_bar(screen, rect_cut_top(&area, 1));
        draw_hints(screen, rect_cut_bottom(&area, 1));
        (has_match ? draw_match : draw_page)(screen, area);
    }
    /* A form leaves the terminal's cursor in its field. */
    curs_set(screen->question.kind == ASK_FIELDS && !screen->is_too_small);
    refresh();
}
