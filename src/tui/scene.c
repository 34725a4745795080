#include "tui/scene.h"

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

void scene_clear(Scene *scene)
{
    g_free(scene->place);
    g_free(scene->title);
    g_free(scene->body);
    g_free(scene->note);
    *scene = (Scene){0};
}

void scene_set_page(Scene *scene, const char *title, const char *body)
{
    scene->has_match = scene->has_last_board = FALSE;
    set_text(&scene->title, title);
    set_text(&scene->body, body);
}

void scene_set_note(Scene *scene, const char *text_or_null, gboolean is_warning)
{
    set_text(&scene->note, text_or_null);
    scene->is_warning = is_warning;
}

void scene_set_match(Scene *scene, const Match *match, Seat seat)
{
    scene->has_match = TRUE;
    scene->match = *match;
    scene->match.detail = NULL;
    scene->seat = seat;
    scene->deadline_us = 0;
    scene->has_review = FALSE;
}

void scene_review(Scene *scene)
{
    scene->has_review = scene->match.board.rules->is_solved;
    if (scene->has_review) {
        g_autoptr(Solver) solver = solver_new();
        review_board(solver, &scene->match.board, &scene->review);
    }
}

static char *describe_turn(const Scene *scene)
{
    Seat turn = match_turn(&scene->match);
    if (turn == SEAT_NONE)
        return g_strdup("Waiting for the result.");
    const char *name = scene->match.names[turn];
    if (turn == scene->seat)
        return g_strdup_printf("Your turn, %s (%s).", name, seat_mark(turn));
    return g_strdup_printf("%s's turn (%s).", name, seat_mark(turn));
}

static char *describe_win(const Scene *scene)
{
    static const char *const downfalls[N_REASONS] = {
        [REASON_RESIGNED] = "resigned", [REASON_TIMEOUT] = "ran out of time",
        [REASON_ABANDONED] = "left",    [REASON_ILLEGAL_MOVE] = "made an illegal move",
        [REASON_CRASHED] = "crashed",
    };
    const Match *match = &scene->match;
    GString *text = g_string_new(NULL);
    if (scene->seat != SEAT_NONE)
        g_string_append(text, scene->seat == match->winner ? "You win! " : "You lose. ");
    g_string_append_printf(text, "The winner is %s (%s)", match->names[match->winner],
                           seat_mark(match->winner));
    if (downfalls[match->reason])
        g_string_append_printf(text, ": %s %s", match->names[seat_other(match->winner)],
                               downfalls[match->reason]);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *scene_headline(const Scene *scene)
{
    const Match *match = &scene->match;
    if (match->reason == REASON_NONE)
        return describe_turn(scene);
    if (match->reason == REASON_ABORTED)
        return g_strdup("The match was aborted, and counts for nobody.");
    return match->winner == SEAT_NONE ? g_strdup("It's a tie.") : describe_win(scene);
}

char *scene_time_left(const Scene *scene)
{
    int left_s = (int)(MAX(scene->deadline_us - g_get_monotonic_time(), 0) / G_USEC_PER_SEC);
    if (scene->deadline_us == 0 || (!scene->has_clock && left_s >= TURN_WARNING_S))
        return NULL;
    return g_strdup_printf("%d:%02d left", left_s / 60, left_s % 60);
}

char *scene_describe_move(const Scene *scene, int ply)
{
    Seat mover = seat_at_ply(ply);
    return g_strdup_printf("Move %d: %s (%s) plays %s.", ply + 1, scene->match.names[mover],
                           seat_mark(mover), board_move_name(&scene->match.board, ply));
}

char *scene_judge_move(const Scene *scene, int ply)
{
    g_autofree char *clause = scene->has_review ? review_describe_move(&scene->review, ply) : NULL;
    return clause ? g_strdup_printf("Review: %s.", clause) : NULL;
}

char *scene_review_summary(const Scene *scene)
{
    g_autofree char *clause = scene->has_review ? review_summary(&scene->review) : NULL;
    return clause ? g_strdup_printf("Review: %s.", clause) : NULL;
}

char *scene_statistics(const Scene *scene)
{
    const SeriesStats *series = &scene->series;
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

char *sentence_from(const char *clause)
{
    size_t length = strlen(clause);
    gboolean is_closed = length == 0 || strchr(".!?", clause[length - 1]);
    char *sentence = g_strconcat(clause, is_closed ? "" : ".", NULL);
    sentence[0] = g_ascii_toupper(sentence[0]);
    return sentence;
}
