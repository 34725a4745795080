/* Which check a failure belongs to, and what the student can do about it. */
#pragma once

#include "proto/lab/advice.h"
#include "tools/check/series_test.h"

#define ADVICE_TEST_FOR_END                                                                        \
    "your program did not notice that the match is over. After every move, its own and the other " \
    "player's, test all eight lines and then for a full board, and stop if the match is over"
#define ADVICE_CLEAR_BOARD                                                                         \
    "for a rematch, clear the board that your program keeps (the list, not just the buttons), "    \
    "and reset whose turn it is"
#define ADVICE_WHO_STARTS                                                                          \
    "in the lab the client plays X and moves first in every match, rematches included"
#define ALSO_MIXED_LINE                                                                            \
    "Or, as a line has just been filled with both X and O, its test for a win may not tell the "   \
    "two players' marks apart"

typedef struct {
    Check check;
    const char *when; /* Completes "your host closed the connection ...". */
    Advice advice;    /* Empty to use advice_on_message(). */
    const char *also; /* A further cause that fits, as a sentence without its full stop. */
} Diagnosis;

/* Fails the check that explains what was received at this point. */
void diagnose_failure(SeriesTest *test, ReceivedKind kind);

/* Why a client's name has more than letters and digits. The advice has a setting if the name shows
 * that the client follows other rules, and so may never move. */
Advice diagnose_client_name(const Conversation *conv);

/* Why the due message has not come, or why the program has closed. Sends nothing. */
Diagnosis diagnose_silence(const SeriesTest *test, gboolean has_closed);

/* The due message has come, so the program does not wait for anything at such a point. */
void diagnose_note_answer(SeriesTest *test);

/* Once the test has failed on silence, nothing is lost by sending what the program may be waiting
 * for. If it then plays on, the diagnosis is narrowed to that cause. Returns the words that were
 * tried, or NULL. */
const char *diagnose_by_trial(SeriesTest *test, Diagnosis *diagnosis);

/* What to tell a user who is still waiting; NULL where a person is probably just thinking. */
char *diagnose_delay(const SeriesTest *test);
