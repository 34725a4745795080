/* The one model under both front ends: what there is to show, and the sentences that tell it. */
#pragma once

#include "ai/review.h"
#include "model/series_stats.h"

typedef struct {
    char *place; /* Where we are, such as the host's address; or NULL. */

    /* A page of text, on show while there is no match. */
    char *title;
    char *body;
    gboolean has_last_board; /* The board of the latest match goes above the text. */

    gboolean has_match;
    Match match; /* Without its detail. */
    Seat seat;   /* The user's own; SEAT_NONE for a watcher, and for two at one keyboard. */
    gboolean has_public_id;
    gint64 deadline_us; /* Of the user's turn, on the monotonic clock; 0 for none. */
    gboolean has_clock;
    gboolean has_review;
    Review review;
    SeriesStats series;

    char *note; /* The latest remark, or NULL. */
    gboolean is_warning;
} Scene;

void scene_clear(Scene *scene);

/* Texts become printable ASCII on their way in, so that nothing here can command a terminal. */
void scene_set_page(Scene *scene, const char *title, const char *body);
void scene_set_note(Scene *scene, const char *text_or_null, gboolean is_warning);
void scene_set_match(Scene *scene, const Match *match, Seat seat);

/* Judges the match on show, if the game is solved. */
void scene_review(Scene *scene);

/* Whose turn it is, or how the match ended. */
char *scene_headline(const Scene *scene);

/* "0:59 left", or NULL while there is no clock and no hurry. */
char *scene_time_left(const Scene *scene);

/* "Move 2: bob (O) plays 5." */
char *scene_describe_move(const Scene *scene, int ply);

/* What the review says of that move, or NULL if nothing. */
char *scene_judge_move(const Scene *scene, int ply);

/* The review in a sentence, or NULL if there is none. */
char *scene_review_summary(const Scene *scene);

/* All that the lab's board class keeps, a line each. */
char *scene_statistics(const Scene *scene);

/* Takes a clause, such as an error's message, and gives it a capital and a full stop. */
char *sentence_from(const char *clause);
