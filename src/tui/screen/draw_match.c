/* A match: its board, a panel of players and moves where there is room, and what to do next. */
#include "tui/screen/board_cursor.h"
#include "tui/screen/draw_board.h"
#include "tui/screen/screen_private.h"

#include <string.h>

#define MIN_COLUMNS 30
#define PANEL_COLUMNS 26
#define PANEL_MIN_ROWS 11
#define BOARD_BESIDE_PANEL_COLUMNS 40
#define MAX_COLUMNS 120
#define STATUS_ROWS 3
#define NARROW_EXTRA_STATUS_ROWS 2
#define SHORT_QUESTION_COLUMNS 14 /* It shares a row with its buttons. */
#define LOW_TIME_S 10

static int moves_shown(const Screen *screen)
{
    return screen->ui.state.match.board.n_moves - screen->moves_back;
}

Rect draw_match_min_size(const Screen *screen)
{
    Rect board = draw_board_min_size(&screen->ui.state.match.board);
    return (Rect){.height = 1 + board.height + STATUS_ROWS, .width = MAX(board.width, MIN_COLUMNS)};
}

static void draw_player(Screen *screen, Rect row, Seat seat)
{
    const Canvas *canvas = &screen->canvas;
    const UiState *state = &screen->ui.state;
    gboolean is_to_move = match_turn(&state->match) == seat;
    g_autofree char *text = g_strdup_printf(
        "%s %s %s%s", is_to_move ? canvas_glyph(canvas, "▶", ">") : " ", seat_mark(seat),
        state->match.names[seat], seat == state->seat ? " (you)" : "");
    Style style = {seat_colour(seat), BG_PAGE, is_to_move};
    g_autofree char *clock = ui_state_clock(state, seat);
    if (clock) {
        row.width -= (int)strlen(clock) + 1;
        canvas_text(canvas, row.top, row.left + row.width + 1, style, clock);
    }
    canvas_clipped(canvas, row, style, text);
}

static void draw_series(Screen *screen, Rect *panel)
{
    const UiState *state = &screen->ui.state;
    const Tally *tally = &state->series.tally;
    if (!series_stats_has_players(&state->series))
        return;
    g_autofree char *heading =
        g_strdup_printf("  Score for %s", state->series.names[state->series.seat]);
    g_autofree char *counts = g_strdup_printf("  won %" G_GUINT64_FORMAT "  lost %" G_GUINT64_FORMAT
                                              "  tied %" G_GUINT64_FORMAT,
                                              tally->wins, tally->losses, tally->ties);
    canvas_clipped(&screen->canvas, rect_cut_top(panel, 1), (Style){.fg = FG_FAINT}, heading);
    canvas_clipped(&screen->canvas, rect_cut_top(panel, 1), (Style){0}, counts);
    rect_cut_top(panel, 1);
}

/* Two moves a row, scrolled to the one being shown. A mistake has a question mark, as in chess. */
static void draw_moves(Screen *screen, Rect area)
{
    const UiState *state = &screen->ui.state;
    const Board *board = &state->match.board;
    if (area.height < 2)
        return;
    canvas_clipped(&screen->canvas, rect_cut_top(&area, 1), (Style){.fg = FG_FAINT}, "  Moves");
    int first_row = MAX((moves_shown(screen) + 1) / 2 - area.height, 0);
    for (int ply = 2 * first_row; ply < board->n_moves && ply / 2 - first_row < area.height;
         ply++) {
        const ReviewedMove *judged = &state->review.moves[ply];
        gboolean is_mistake = state->has_review && judged->n_better > 0;
        gboolean is_shown = ply + 1 == moves_shown(screen);
        g_autofree char *number = g_strdup_printf("%2d. ", ply + 1);
        g_autofree char *name =
            g_strconcat(board_move_name(board, ply), is_mistake ? "?" : "", NULL);
        int row = area.top + ply / 2 - first_row;
        int end = canvas_text(&screen->canvas, row, area.left + 2 + ply % 2 * 10,
                              (Style){.fg = FG_FAINT}, number);
        Background bg = is_shown && screen->moves_back > 0 ? BG_FOCUS : BG_PAGE;
        canvas_text(&screen->canvas, row, end, (Style){seat_colour(seat_at_ply(ply)), bg, is_shown},
                    name);
    }
}

static void draw_panel(Screen *screen, Rect panel)
{
    const char *summary = screen->ui.state.match.board.rules->summary;
    rect_cut_top(&panel, 1);
    draw_player(screen, rect_cut_top(&panel, 1), SEAT_FIRST);
    draw_player(screen, rect_cut_top(&panel, 1), SEAT_SECOND);
    rect_cut_top(&panel, 1);
    if (screen->question.kind == ASK_YES_NO) {
        screen_draw_dialog(screen,
                           rect_cut_bottom(&panel, screen_dialog_height(screen, panel.width)));
    } else if (panel.height >= PANEL_MIN_ROWS) {
        Rect rules = rect_cut_bottom(&panel, wrapped_height(summary, panel.width - 2) + 1);
        rules = (Rect){rules.top + 1, rules.left + 2, rules.height - 1, rules.width - 2};
        canvas_paragraph(&screen->canvas, rules, (Style){.fg = FG_FAINT}, summary, FALSE);
    }
    draw_series(screen, &panel);
    draw_moves(screen, panel);
}

static void draw_player_strip(Screen *screen, Rect row)
{
    row.width /= 2;
    draw_player(screen, row, SEAT_FIRST);
    row.left += row.width;
    draw_player(screen, row, SEAT_SECOND);
}

static char *compose_headline(const Screen *screen, Foreground *fg)
{
    const UiState *state = &screen->ui.state;
    const Match *match = &state->match;
    *fg = FG_TEXT;
    if (screen->moves_back > 0)
        return moves_shown(screen) > 0 ? ui_state_describe_move(state, moves_shown(screen) - 1)
                                       : g_strdup("The start of the match.");
    Seat subject = match->reason == REASON_NONE ? match_turn(match) : match->winner;
    if (subject != SEAT_NONE)
        *fg = match_result_for(match, state->seat) == RESULT_WIN ? FG_GOOD : seat_colour(subject);

    g_autofree char *headline = ui_state_headline(state);
    GString *text = g_string_new(headline);
    if (*screen->typed)
        g_string_append_printf(text, "  Move: %s_", screen->typed);
    /* Such as h1, which may yet become h10. */
    if (game_find_move(match->board.rules, screen->typed) != MOVE_NONE)
        g_string_append(text, " (Enter plays it)");
    g_autofree char *time_left = ui_state_time_left(state);
    if (time_left) {
        g_string_append_printf(text, "  %s", time_left);
        if (state->deadline_us - g_get_monotonic_time() < LOW_TIME_S * G_TIME_SPAN_SECOND)
            *fg = FG_ACCENT;
    }
    return g_string_free(text, FALSE);
}

static char *compose_review(const Screen *screen)
{
    const UiState *state = &screen->ui.state;
    if (screen->moves_back == 0)
        return ui_state_review_summary(state);
    return moves_shown(screen) > 0 ? ui_state_judge_move(state, moves_shown(screen) - 1) : NULL;
}

static void add_status(const Canvas *canvas, Rect *area, Style style, const char *text_or_null)
{
    if (text_or_null)
        rect_cut_top(area, canvas_paragraph(canvas, *area, style, text_or_null, TRUE));
}

static void draw_status(Screen *screen, Rect area, gboolean has_panel)
{
    const Canvas *canvas = &screen->canvas;
    const Question *question = &screen->question;
    if (question->kind == ASK_YES_NO && !has_panel) {
        Rect row = rect_centre(rect_cut_bottom(&area, 1), 1, MIN_COLUMNS);
        Style bold = {.is_bold = TRUE};
        int end = row.left;
        if (strlen(question->text) > SHORT_QUESTION_COLUMNS)
            add_status(canvas, &area, bold, question->text);
        else
            end = canvas_text(canvas, row.top, row.left, bold, question->text);
        screen_draw_yes_no(screen, (Rect){row.top, end, 1, row.left + row.width - end});
    }
    Style style = {.is_bold = TRUE};
    g_autofree char *headline = compose_headline(screen, &style.fg);
    add_status(canvas, &area, style, headline);

    g_autofree char *review = compose_review(screen);
    const char *notice = screen_notice(screen, &style);
    add_status(canvas, &area, (Style){.fg = FG_ACCENT}, review);
    add_status(canvas, &area, style, notice);
    add_status(canvas, &area, (Style){0}, question->kind == ASK_NOTHING ? question->text : NULL);
}

void draw_match(Screen *screen, Rect area)
{
    area = rect_centre(area, area.height, MIN(area.width, MAX_COLUMNS));
    int board_columns = MAX(draw_match_min_size(screen).width + 1, BOARD_BESIDE_PANEL_COLUMNS);
    gboolean has_panel =
        area.width >= board_columns + PANEL_COLUMNS && area.height >= PANEL_MIN_ROWS + STATUS_ROWS;
    /* Without the panel, sentences wrap and the dialog joins them. */
    int spare_rows = has_panel ? 0 : area.height - draw_match_min_size(screen).height;
    /* A review that wraps must not push out the line below it. */
    g_autofree char *review = ui_state_review_summary(&screen->ui.state);
    if (has_panel && review && (int)strlen(review) > area.width)
        spare_rows = 1;
    Rect status = rect_cut_bottom(&area, STATUS_ROWS + MIN(spare_rows, NARROW_EXTRA_STATUS_ROWS));
    if (has_panel) {
        area.width -= PANEL_COLUMNS + 1;
        draw_panel(screen,
                   (Rect){area.top, area.left + area.width, area.height - 1, PANEL_COLUMNS});
    } else {
        draw_player_strip(screen, rect_cut_top(&area, 1));
    }
    Board board = board_rewound(&screen->ui.state.match.board, moves_shown(screen));
    draw_board(&screen->canvas, area, &board,
               screen->question.kind == ASK_MOVE ? screen->cursor : NO_CELL);
    draw_status(screen, status, has_panel);
}
