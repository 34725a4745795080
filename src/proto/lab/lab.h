/* The host's state for one lab client. Private to this folder. */
#pragma once

#include "proto/handler.h"
#include "proto/lab/silence.h"

typedef enum {
    PHASE_AWAITING_NAME,
    PHASE_AWAITING_MATCH, /* For a match, which a person may take a while to accept. */
    PHASE_PLAYING,
    PHASE_OVER,
} LabPhase;

typedef struct AutoDialect AutoDialect;

/* What is known so far for the LabSeries. */
typedef struct {
    gboolean is_registered;
    char claimed_name[NAME_SIZE]; /* A registered name that it sent in place of the lab code. */
    gboolean has_sent_more_than_name;
    Tally tally;
    guint64 n_on_board; /* Matches that the rules ended. */
    Ending ending;
    char *problem;
} SeriesRecord;

/* The wait for a client's message. */
typedef struct {
    char *expected; /* NULL while the host is not waiting. */
    SilenceKind kind;
    gboolean has_stalled; /* The series shows it as its problem. */
    char *unended_line;   /* The explanation, if the latest input lacks its line end. */
    guint answered_kinds; /* Sets of SILENCE_BIT(), for the whole connection. */
    guint logged_kinds;
    Timer timer;
} LabWait;

typedef struct {
    Session *session;
    Script script;
    AutoDialect *learner; /* NULL unless the dialect is `auto`. */

    Peer *peer;
    char name[NAME_SIZE];
    LabPhase phase;
    Board board;      /* As the hub last told it. */
    char *end_reason; /* Why the host's side has ended the series, or NULL. */
    guint n_finished; /* Matches. */
    /* Under `auto`: since its last answer, it has moved when a match was or may have been over. */
    gboolean has_played_on;
    SeriesRecord record;
    LabWait wait;
    char *refused_line; /* The explanation, if the latest input got an `error` line. */

    PendingInput input; /* Only during a step. */
    size_t n_seen;      /* How many input bytes an earlier step saw. */
    size_t first_read;  /* Size of the first read; 0 once any input is consumed. */
    GString *received;  /* The input as it stood when it last grew. */
    GString *sent;      /* The latest message. */
    gint64 received_at_ms;
    gint64 sent_at_ms;
    gboolean sent_last;
    gint64 join_at_ms;           /* While its lab code waits to be checked; else 0. */
    gboolean is_first_match_due; /* It has joined, and asks once the hub has welcomed it. */
    Timer wake_timer;
} LabHandler;

/* Each returns what ProtocolHandler.step() does. */
gboolean explicit_dialect_step(LabHandler *lab);
gboolean auto_dialect_step(LabHandler *lab);

AutoDialect *auto_dialect_new(guint64 seed); /* Free it with g_free(). */

/* Where the conversation stands, in `auto` too. It shares the script's memory: do not clear it. */
Script lab_view(const LabHandler *lab);
void auto_dialect_fill_view(const AutoDialect *learner, Script *view);

/* Goes on in `lines`, whatever dialect it began in. */
void lab_switch_to_lines(LabHandler *lab);

/* Input and output, in lab.c. If one returns FALSE, the session is woken when the wait is over. */
gboolean lab_is_quiet(LabHandler *lab, gint64 quiet_ms);
gboolean lab_may_send(LabHandler *lab);
void lab_send(LabHandler *lab, const char *bytes, size_t length);
void lab_consume(LabHandler *lab, size_t length);

/* Who the client is, in lab_identity.c. The first returns how long the second must be put off. */
gint64 lab_count_code_attempt(LabHandler *lab);
gboolean lab_identify(LabHandler *lab, GError **error);
char *lab_explain_missing_code(const LabHandler *lab);

/* Calls to the hub, in lab_peer.c. A refusal closes the connection. */
void lab_join(LabHandler *lab);
void lab_join_now(LabHandler *lab);
void lab_ask_first_match(LabHandler *lab);
void lab_ask_again(LabHandler *lab);
void lab_play(LabHandler *lab, Move move);

/* The client said that it quits. */
void lab_quit(LabHandler *lab);

/* Closes for a mistake of the client's, which loses any match that is being played. */
void lab_fail(LabHandler *lab, const char *expected, Advice advice);
char *lab_cure(const LabHandler *lab, Advice advice);
char *lab_explain_mistake(const LabHandler *lab, const char *expected, Advice advice);
Advice lab_advice_on_taken_cell(const LabHandler *lab, Move move);

/* For the log: the name that it plays under, never the one that it sent. */
const char *lab_label(const LabHandler *lab);
/* Logs the detail, and keeps it as the series' problem. */
void lab_note_failure(LabHandler *lab, const char *detail);

/* Waits for the `expected` message or, if that is NULL, for the host's side to act. Closes the
 * connection if that can no longer happen. Always returns FALSE. */
gboolean lab_wait(LabHandler *lab, const char *expected);

/* Gives up the peer, if there still is one. */
void lab_leave(LabHandler *lab);

/* Silence, in lab_silence.c. A wait lasts until input comes, is consumed, or is answered. */
void lab_begin_wait(LabHandler *lab, const char *expected);
void lab_end_wait(LabHandler *lab);
void lab_on_input(LabHandler *lab);
void lab_on_stall(void *data); /* For the timer of LabWait. */
/* Each is NULL if nothing points to a fault. The second also notes what it returns. */
char *lab_explain_early_quit(const LabHandler *lab);
char *lab_explain_close(LabHandler *lab);

/* The record of the series, in lab_series.c. */
/* Shown at once, and kept when the series ends. NULL withdraws it. */
void lab_set_problem(LabHandler *lab, const char *detail);
/* The first call wins. With no problem, any earlier one stands. */
void lab_end_series(LabHandler *lab, Ending ending, const char *problem);
/* Takes the totals from the peer, which must still be there. */
void lab_count_matches(LabHandler *lab);
/* Likewise, and saves what a student should not lose in a crash. */
void lab_save_progress(LabHandler *lab);
void lab_finish_series(LabHandler *lab);
