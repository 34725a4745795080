#include "tui/ui_state.h"

#include "model/match_words.h"
#include "model/move_notes.h"

#include <string.h>

#define TURN_WARNING_S 120

static void set_text(char **field, const char *text)
{
    char *copy = g_strdup(text);
    for (char *c = copy; c && *c; c++) {
        if (!g_ascii_isprint(*c) && *c != '\n')
            *c = '?';
    }
    g_free(*field);
    *field = copy;
}

void ui_state_clear(UiState *state)
{
    g_free(state->location);
    g_free(state->title);
    g_free(state->body);
    g_free(state->short_body);
    g_free(state->note);
    *state = (UiState){0};
}

void ui_state_set_page(UiState *state, const char *title, const char *body)
{
    state->has_match = state->has_last_board = FALSE;
    set_text(&state->title, title);
    set_text(&state->body, body);
    set_text(&state->short_body, NULL);
}

void ui_state_set_note(UiState *state, const char *text_or_null, gboolean is_warning)
{
    set_text(&state->note, text_or_null);
    state->is_warning = is_warning;
}

static char *describe_turn(const UiState *state)
{
    Seat turn = match_turn(&state->match);
    if (turn == SEAT_NONE)
        return g_strdup("Waiting for the result.");
    const char *name = state->match.names[turn];
    if (turn == state->seat)
        return g_strdup_printf("Your turn, %s (%s).", name, seat_mark(turn));
    return g_strdup_printf("%s's turn (%s).", name, seat_mark(turn));
}

static char *describe_win(const UiState *state)
{
    const Match *match = &state->match;
    GString *text = g_string_new(NULL);
    if (state->seat != SEAT_NONE)
        g_string_append(text, state->seat == match->winner ? "You win! " : "You lose. ");
    g_string_append_printf(text, "The winner is %s (%s)", match->names[match->winner],
                           seat_mark(match->winner));
    g_autofree char *forfeit = match_describe_forfeit(match);
    if (forfeit)
        g_string_append_printf(text, ": %s", forfeit);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *ui_state_headline(const UiState *state)
{
    const Match *match = &state->match;
    if (match->reason == REASON_NONE)
        return describe_turn(state);
    if (match->reason == REASON_ABORTED)
        return g_strdup("The match was aborted, and counts for nobody.");
    return match->winner == SEAT_NONE ? g_strdup("It's a tie.") : describe_win(state);
}

char *ui_state_time_left(const UiState *state)
{
    int left_s = (int)(MAX(state->deadline_us - g_get_monotonic_time(), 0) / G_USEC_PER_SEC);
    if (state->deadline_us == 0 || (!state->has_clock && left_s >= TURN_WARNING_S))
        return NULL;
    return g_strdup_printf("%d:%02d left", left_s / 60, left_s % 60);
}

char *ui_state_clock(const UiState *state, Seat seat)
{
    if (!state->clock_read_at_us)
        return NULL;
    gint64 now_us = state->clock_stopped_at_us ?: g_get_monotonic_time();
    gint64 left_ms = state->match.clock.left_ms[seat];
    if (match_turn(&state->match) == seat)
        left_ms -= MAX(now_us - state->clock_read_at_us, 0) / 1000;
    int left_s = (int)(MAX(left_ms, 0) / SECOND_MS);
    return g_strdup_printf("%d:%02d", left_s / 60, left_s % 60);
}

char *ui_state_describe_move(const UiState *state, int ply)
{
    Seat mover = seat_at_ply(ply);
    return g_strdup_printf("Move %d: %s (%s) plays %s.", ply + 1, state->match.names[mover],
                           seat_mark(mover), board_move_name(&state->match.board, ply));
}

char *ui_state_judge_move(const UiState *state, int ply)
{
    g_autofree char *clause = state->has_review ? review_describe_move(&state->review, ply) : NULL;
    g_autofree char *review = clause ? g_strdup_printf("Review: %s.", clause) : NULL;
    g_autofree MoveNotes *notes = match_read_notes(&state->match);
    g_autofree char *note = move_note_text(notes->by_ply[ply]);
    if (!note)
        return g_steal_pointer(&review);
    g_autofree char *both = g_strdup_printf("%s%sAfter %s", review ?: "", review ? " " : "", note);
    char *printable = NULL;
    set_text(&printable, both);
    return printable;
}

char *ui_state_review_summary(const UiState *state)
{
    if (state->is_reviewing)
        return g_strdup("Reviewing the match...");
    g_autofree char *clause = state->has_review ? review_summary(&state->review) : NULL;
    return clause ? g_strdup_printf("Review: %s.", clause) : NULL;
}

char *ui_state_statistics(const UiState *state)
{
    const SeriesStats *series = &state->series;
    const Tally *tally = &series->tally;
    return g_strdup_printf("Players:    %s (X) and %s (O)\n"
                           "Last mover: %s\n"
                           "Played:     %" G_GUINT64_FORMAT "\n"
                           "Wins:       %" G_GUINT64_FORMAT "\n"
                           "Losses:     %" G_GUINT64_FORMAT "\n"
                           "Ties:       %" G_GUINT64_FORMAT,
                           series->names[SEAT_FIRST], series->names[SEAT_SECOND],
                           series_stats_last_mover(series, "nobody"), tally->played, tally->wins,
                           tally->losses, tally->ties);
}

char *ui_state_short_statistics(const UiState *state)
{
    const SeriesStats *series = &state->series;
    const Tally *tally = &series->tally;
    return g_strdup_printf("Played: %-5" G_GUINT64_FORMAT " Wins: %" G_GUINT64_FORMAT "\n"
                           "Losses: %-5" G_GUINT64_FORMAT " Ties: %" G_GUINT64_FORMAT "\n"
                           "Last mover: %s\n%s (X) and %s (O)",
                           tally->played, tally->wins, tally->losses, tally->ties,
                           series_stats_last_mover(series, "nobody"), series->names[SEAT_FIRST],
                           series->names[SEAT_SECOND]);
}

char *sentence_from(const char *clause)
{
    size_t length = strlen(clause);
    gboolean is_closed = length == 0 || strchr(".!?", clause[length - 1]);
    char *sentence = g_strconcat(clause, is_closed ? "" : ".", NULL);
    sentence[0] = g_ascii_toupper(sentence[0]);
    return sentence;
}
