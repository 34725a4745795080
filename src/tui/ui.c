#include "tui/ui.h"

#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>

static gboolean on_stop_signal(void *data)
{
    ((Ui *)data)->is_stopping = TRUE;
    return G_SOURCE_CONTINUE;
}

void ui_init(Ui *ui, gboolean is_interactive)
{
    ui->is_interactive = is_interactive;
    ui->exit_output = g_string_new(NULL);
    ui->stop_signals = stop_signals_catch(on_stop_signal, ui);
}

int ui_close(Ui *ui, const char *program_name)
{
    ui->backend->close(ui);
    fputs(ui->exit_output->str, stdout);
    fflush(stdout);
    int status = ui->failure ? EXIT_FAILURE : EXIT_SUCCESS;
    if (ui->failure)
        fprintf(stderr, "%s: %s\n", program_name, ui->failure);

    stop_signals_release(&ui->stop_signals);
    g_clear_handle_id(&ui->input_source, g_source_remove);
    g_clear_pointer(&ui->reviews, search_pool_free);
    ui_state_clear(&ui->state);
    g_string_free(ui->exit_output, TRUE);
    g_free(ui->failure);
    g_free(ui);
    return status;
}

static void set_note(Ui *ui, const char *text, gboolean is_warning)
{
    ui_state_set_note(&ui->state, text, is_warning);
    ui->backend->update(ui, CHANGE_NOTE);
}

void ui_show_page(Ui *ui, const char *title, const char *body_or_null)
{
    ui_state_set_page(&ui->state, title, body_or_null);
    ui_state_set_note(&ui->state, NULL, FALSE);
    ui->backend->update(ui, CHANGE_PAGE);
}

void ui_show_match(Ui *ui, UiChange change, const Match *match, Seat seat)
{
    UiState *state = &ui->state;
    state->has_match = TRUE;
    state->match = *match;
    state->match.detail = NULL;
    state->match.move_notes = NULL;
    state->seat = seat;
    state->deadline_us = 0;
    ui_drop_review(ui);
    ui_state_set_note(state, NULL, FALSE);
    /* Two people at one keyboard have no seat, but one of them has lost. */
    gboolean has_lost = match->reason == REASON_RULES && match->winner != SEAT_NONE &&
                        match->winner != seat && series_stats_has_players(&state->series);
    if (has_lost)
        ui_start_review(ui);
    ui->backend->update(ui, change);
}

void ui_set_location(Ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(ui->state.location);
    ui->state.location = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void ui_say(Ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_note(ui, text, FALSE);
}

void ui_warn(Ui *ui, const char *clause)
{
    g_autofree char *sentence = sentence_from(clause);
    set_note(ui, sentence, TRUE);
}

void ui_fail(Ui *ui, const char *message)
{
    g_free(ui->failure);
    ui->failure = g_strdup(message);
}

Answer ui_ask(Ui *ui, const Question *question)
{
    ui->is_woken = FALSE;
    Answer answer = ui->is_stopping ? (Answer){0} : ui->backend->ask(ui, question);
    g_clear_handle_id(&ui->input_source, g_source_remove);
    return ui->is_stopping ? (Answer){.kind = ANSWER_QUIT} : answer;
}

void ui_wake(Ui *ui)
{
    ui->is_woken = TRUE;
}

Answer ui_ask_until_answered(Ui *ui, const Question *question)
{
    Answer answer = {.kind = ANSWER_NONE};
    while (answer.kind == ANSWER_NONE)
        answer = ui_ask(ui, question);
    return answer;
}

gboolean ui_confirm(Ui *ui, const char *text)
{
    return ui_ask_until_answered(ui, &(Question){.kind = ASK_YES_NO, .text = text}).kind ==
           ANSWER_YES;
}

Answer ui_choose(Ui *ui, const MenuChoice *choices, int count, gboolean may_go_back)
{
    Question question = {
        .kind = ASK_CHOICE, .choices = choices, .count = count, .may_go_back = may_go_back};
    return ui_ask_until_answered(ui, &question);
}

static char *statistics_title(const UiState *state)
{
    return g_strdup_printf("Final statistics for %s", state->series.names[state->series.seat]);
}

void ui_save_statistics(Ui *ui)
{
    g_autofree char *title = statistics_title(&ui->state);
    g_autofree char *statistics = ui_state_statistics(&ui->state);
    g_string_append_printf(ui->exit_output, "%s\n%s\n", title, statistics);
}

void ui_show_statistics(Ui *ui)
{
    UiState *state = &ui->state;
    if (!series_stats_has_players(&state->series))
        return;
    ui_save_statistics(ui);
    if (!ui->is_full_screen)
        return;

    g_autofree char *title = statistics_title(state);
    g_autofree char *statistics = ui_state_statistics(state);
    /* The opponent may leave the instant that a match ends, so its end is shown again here. */
    gboolean has_result = state->has_match && state->match.reason != REASON_NONE;
    g_autofree char *result = has_result ? ui_state_headline(state) : NULL;
    if (state->is_reviewing)
        ui_drop_review(ui);
    g_autofree char *review = ui_state_review_summary(state);
    g_autofree char *last_match = g_strjoin("\n", result, review, NULL);
    g_autofree char *body = g_strjoin("\n\n", statistics, result ? last_match : NULL, NULL);
    ui_state_set_page(state, title, body);
    state->short_body = ui_state_short_statistics(state);
    state->has_last_board = has_result && state->match.board.n_moves > 0;
    if (ui->failure)
        ui_warn(ui, ui->failure);
    ui_ask_until_answered(ui, &(Question){.kind = ASK_ANY_KEY});
}

void ui_show_result(Ui *ui, const char *title, const char *text)
{
    g_string_append_printf(ui->exit_output, "%s\n", text);
    if (!ui->is_full_screen)
        return;
    gboolean has_result = ui->state.has_match && ui->state.match.reason != REASON_NONE;
    ui_state_set_page(&ui->state, title, text);
    ui->state.has_last_board = has_result && ui->state.match.board.n_moves > 0;
    ui_ask_until_answered(ui, &(Question){.kind = ASK_ANY_KEY});
}

static gboolean on_input(int fd, GIOCondition condition, void *data)
{
    Ui *ui = data;
    /* A terminal that has hung up would be readable for ever. */
    if (ui->is_full_screen && (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)))
        ui->is_stopping = TRUE;
    return G_SOURCE_CONTINUE;
}

gboolean ui_sleep(Ui *ui, gboolean wants_input)
{
    /* Adding or removing a source wakes the loop, so doing it for each sleep would spin. */
    if (!wants_input)
        g_clear_handle_id(&ui->input_source, g_source_remove);
    else if (!ui->input_source)
        ui->input_source = g_unix_fd_add(STDIN_FILENO, G_IO_IN, on_input, ui);
    if (!ui->is_stopping)
        g_main_context_iteration(NULL, TRUE);
    return !ui->is_woken && !ui->is_stopping;
}
