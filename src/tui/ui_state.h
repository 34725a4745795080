/* What there is to show, and the sentences that describe it. Both backends draw from this. */
#pragma once

#include "ai/review.h"
#include "model/series_stats.h"

typedef struct {
    char *location; /* Where we are, such as the host's address; or NULL. */

    /* A page of text, being shown while there is no match. */
    char *title;
    char *body;
    char *short_body;        /* Stands in for the body where that does not fit; or NULL. */
    gboolean has_last_board; /* The board of the latest match goes above the text. */

    gboolean has_match;
    Match match; /* Without its detail. Only a replay lends it move notes. */
    Seat seat;   /* The user's own; SEAT_NONE for a watcher, and for two at one keyboard. */
    gboolean has_public_id;
    gint64 deadline_us; /* Of the user's turn, on the monotonic clock; 0 for none. */
    gboolean has_clock;
    gint64 clock_read_at_us;    /* When the match's clocks were right; 0 if the host sends none. */
    gint64 clock_stopped_at_us; /* While the connection is down; else 0. */
    gboolean has_review;
    gboolean is_reviewing; /* Another thread is writing the review. */
    Review review;
    SeriesStats series;

    char *note; /* The latest notice, or NULL. */
    gboolean is_warning;
} UiState;

void ui_state_clear(UiState *state);

/* These replace unprintable bytes, so that no text can send commands to the terminal. */
void ui_state_set_page(UiState *state, const char *title, const char *body);
void ui_state_set_note(UiState *state, const char *text_or_null, gboolean is_warning);

/* Whose turn it is, or how the match ended. */
char *ui_state_headline(const UiState *state);

/* "0:59 left", or NULL if there is no clock and the turn's deadline is far off. */
char *ui_state_time_left(const UiState *state);

/* What that seat's clock shows, as "0:59"; or NULL if the match has none. */
char *ui_state_clock(const UiState *state, Seat seat);

/* "Move 2: bob (O) plays 5." */
char *ui_state_describe_move(const UiState *state, int ply);

/* What the review and the move's note say of it, or NULL if nothing. */
char *ui_state_judge_move(const UiState *state, int ply);

/* The review in a sentence, or NULL if there is none. */
char *ui_state_review_summary(const UiState *state);

/* The series' players, last mover and totals, one to a line. */
char *ui_state_statistics(const UiState *state);
/* The same for a small screen, with the totals first. */
char *ui_state_short_statistics(const UiState *state);

/* Takes a clause, such as an error's message, and gives it a capital and a full stop. */
char *sentence_from(const char *clause);
