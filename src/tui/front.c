#include "tui/front.h"

#include "tui/plain/plain.h"
#include "tui/screen/screen.h"

#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>

static gboolean on_stop_signal(void *data)
{
    ((Front *)data)->is_stopping = TRUE;
    return G_SOURCE_CONTINUE;
}

Front *front_open(gboolean wants_plain, gboolean wants_words, gboolean is_tracing)
{
    gboolean is_interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);

    /* A signal that arrived before its handler would leave the terminal as ncurses set it. */
    sigset_t held = stop_signals_set();
    pthread_sigmask(SIG_BLOCK, &held, NULL);

    gboolean wants_screen = is_interactive && !wants_plain && !wants_words;
    Front *front = wants_screen ? screen_open(is_tracing) : NULL;
    if (!front)
        front = plain_open(wants_words);
    front->is_interactive = is_interactive;
    front->parting_output = g_string_new(NULL);
    front->stop_signals = stop_signals_catch(on_stop_signal, front);
    pthread_sigmask(SIG_UNBLOCK, &held, NULL);
    return front;
}

int front_close(Front *front, const char *program_name)
{
    front->class->close(front);
    fputs(front->parting_output->str, stdout);
    fflush(stdout);
    int status = front->failure ? EXIT_FAILURE : EXIT_SUCCESS;
    if (front->failure)
        fprintf(stderr, "%s: %s\n", program_name, front->failure);

    stop_signals_release(&front->stop_signals);
    g_clear_handle_id(&front->input_source, g_source_remove);
    scene_clear(&front->scene);
    g_string_free(front->parting_output, TRUE);
    g_free(front->failure);
    g_free(front);
    return status;
}

static void set_note(Front *front, const char *text, gboolean is_warning)
{
    scene_set_note(&front->scene, text, is_warning);
    front->class->tell(front, NEWS_NOTE);
}

void front_show_page(Front *front, const char *title, const char *body_or_null)
{
    scene_set_page(&front->scene, title, body_or_null);
    scene_set_note(&front->scene, NULL, FALSE);
    front->class->tell(front, NEWS_PAGE);
}

void front_show_match(Front *front, News news, const Match *match, Seat seat)
{
    Scene *scene = &front->scene;
    scene_set_match(scene, match, seat);
    scene_set_note(scene, NULL, FALSE);
    /* Two people at one keyboard have no seat, but one of them has lost. */
    gboolean has_lost = match->reason == REASON_RULES && match->winner != SEAT_NONE &&
                        match->winner != seat && series_stats_has_players(&scene->series);
    if (has_lost)
        scene_review(scene);
    front->class->tell(front, news);
}

void front_set_place(Front *front, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(front->scene.place);
    front->scene.place = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void front_say(Front *front, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_note(front, text, FALSE);
}

void front_warn(Front *front, const char *clause)
{
    g_autofree char *sentence = sentence_from(clause);
    set_note(front, sentence, TRUE);
}

void front_fail(Front *front, const char *message)
{
    g_free(front->failure);
    front->failure = g_strdup(message);
}

Answer front_ask(Front *front, const Question *question)
{
    front->is_woken = FALSE;
    Answer answer = front->is_stopping ? (Answer){0} : front->class->ask(front, question);
    g_clear_handle_id(&front->input_source, g_source_remove);
    return front->is_stopping ? (Answer){.kind = ANSWER_QUIT} : answer;
}

void front_wake(Front *front)
{
    front->is_woken = TRUE;
}

Answer front_insist(Front *front, const Question *question)
{
    Answer answer = {.kind = ANSWER_NONE};
    while (answer.kind == ANSWER_NONE)
        answer = front_ask(front, question);
    return answer;
}

gboolean front_confirm(Front *front, const char *text)
{
    return front_insist(front, &(Question){.kind = ASK_YES_NO, .text = text}).kind == ANSWER_YES;
}

gboolean front_fill(Front *front, Field *fields, int count)
{
    Question question = {.kind = ASK_FIELDS, .fields = fields, .count = count};
    return front_insist(front, &question).kind == ANSWER_GIVEN;
}

Answer front_choose(Front *front, const Choice *choices, int count, gboolean may_go_back)
{
    Question question = {
        .kind = ASK_CHOICE, .choices = choices, .count = count, .may_go_back = may_go_back};
    return front_insist(front, &question);
}

static char *statistics_title(const Scene *scene)
{
    return g_strdup_printf("Final statistics for %s", scene->series.names[scene->series.seat]);
}

void front_keep_statistics(Front *front)
{
    g_autofree char *title = statistics_title(&front->scene);
    g_autofree char *statistics = scene_statistics(&front->scene);
    g_string_append_printf(front->parting_output, "%s\n%s\n", title, statistics);
}

void front_conclude(Front *front)
{
    Scene *scene = &front->scene;
    if (!series_stats_has_players(&scene->series))
        return;
    front_keep_statistics(front);
    if (!front->is_full_screen)
        return;

    g_autofree char *title = statistics_title(scene);
    g_autofree char *statistics = scene_statistics(scene);
    /* The opponent may leave the instant that a match ends, so its end is shown again here. */
    gboolean has_result = scene->has_match && scene->match.reason != REASON_NONE;
    g_autofree char *result = has_result ? scene_headline(scene) : NULL;
    g_autofree char *review = scene_review_summary(scene);
    g_autofree char *last_match = g_strjoin("\n", result, review, NULL);
    g_autofree char *body = g_strjoin("\n\n", statistics, result ? last_match : NULL, NULL);
    scene_set_page(scene, title, body);
    scene->has_last_board = has_result && scene->match.board.n_moves > 0;
    if (front->failure)
        front_warn(front, front->failure);
    front_insist(front, &(Question){.kind = ASK_ANY_KEY});
}

static gboolean on_input(int fd, GIOCondition condition, void *data)
{
    Front *front = data;
    /* A terminal that has hung up would be readable for ever. */
    if (front->is_full_screen && (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)))
        front->is_stopping = TRUE;
    return G_SOURCE_CONTINUE;
}

gboolean front_sleep(Front *front, gboolean wants_input)
{
    /* Adding or removing a source wakes the loop, so doing it for each sleep would spin. */
    if (!wants_input)
        g_clear_handle_id(&front->input_source, g_source_remove);
    else if (!front->input_source)
        front->input_source = g_unix_fd_add(STDIN_FILENO, G_IO_IN, on_input, front);
    if (!front->is_stopping)
        g_main_context_iteration(NULL, TRUE);
    return !front->is_woken && !front->is_stopping;
}
