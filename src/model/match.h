/* One match: its players, its moves, its clocks and how it ended. The hub, the arena and local play
 * all start, play and end a match through these calls, which read no clock. */
#pragma once

#include "base/json_writer.h"
#include "base/name.h"
#include "games/board.h"
#include "model/time_control.h"

typedef enum {
    REASON_NONE, /* The match has not ended. */
    REASON_RULES,
    REASON_RESIGNED,
    REASON_TIMEOUT,
    REASON_ABANDONED,
    REASON_ILLEGAL_MOVE,
    REASON_CRASHED,
    REASON_ABORTED,
} Reason;
#define N_REASONS (REASON_ABORTED + 1)

/* It holds lengths of time and no moments, so it means the same after a restart. */
typedef struct {
    TimeControl control;
    gint64 left_ms[2];   /* By seat. Unused without a time control. */
    gint64 turn_left_ms; /* What the mover may still take for this move. */
} MatchClock;

/* Where a match belongs in a tournament. */
typedef struct {
    char name[NAME_SIZE]; /* Empty for any other match. */
    /* It was aborted because neither player came, and is not played again as others are. */
    guint8 is_no_show;
    guint round;
    guint pairing; /* Its number in the tournament. */
} TournamentPlace;

typedef struct {
    guint64 id;
    Board board;
    char names[2][NAME_SIZE]; /* By seat. */
    Reason reason;
    Seat winner;               /* SEAT_NONE while live, in a tie and when aborted. */
    gboolean rated;            /* Moves ratings, unless it is aborted. */
    gboolean is_house_hurried; /* The house made a move with less than its effort. It is unrated. */
    gboolean provisional;      /* The board is only the likelier reading of a lab client's moves. */
    gboolean discarded;        /* It was aborted, and is not worth storing. */
    gint64 started_at_ms;      /* Since 1970, in UTC. */
    gint64 ended_at_ms;        /* 0 while live. */
    char *detail;              /* Printable ASCII that explains an unusual end, or NULL. Owned. */
    MatchClock clock;
    /* By seat: moves that came after their limit but within the arena's margin. */
    guint late_moves[2];
    char *move_notes; /* Only in an arena, and otherwise NULL; see move_notes.h. Owned. */
    TournamentPlace tournament;
    /* For spectators; the hub sets these two as it reports a live match. */
    gint64 clock_started_at_ms; /* Since when the mover's time runs down, or 0 while it stands. */
    guint8 is_away[2];          /* By seat: the player is not connected, but keeps the seat. */
} Match;

/* Why such a match is unrated: for programs, and for people. */
#define HOUSE_HURRIED_CODE "house-hurried"
#define HOUSE_HURRIED_TEXT                                                                         \
    "this match is unrated: the built-in bot had too little time to play its best"

/* What happened to a match, as its observers hear it. */
typedef enum {
    MATCH_STARTED,
    MATCH_MOVED,
    MATCH_CORRECTED, /* The board was replaced, not extended. */
    MATCH_PRESENCE,  /* A player went away or came back, or the clock began to run without it. */
    MATCH_ENDED,     /* The result is known, but not yet on disk. */
    MATCH_RECORDED,
    MATCH_UNRECORDED, /* Between those two: the result was announced although it is not on disk. */
} MatchChange;

/* An unrated match with no time control, to be played on from the board. */
Match match_start(guint64 id, Board board, const char *first, const char *second, gint64 wall_ms);

/* Gives both seats the base time. */
void match_set_time_control(Match *match, TimeControl control);

/* Gives the mover the turn time, or what its clock has left if that is less, and returns it. */
gint64 match_begin_turn(Match *match, gint64 turn_time_ms);

/* Takes time from the mover's turn and clock. It does not end the match. */
void match_spend_time(Match *match, gint64 spent_ms);

/* Plays a legal move that took this long. If the move finishes the board, the caller tells of the
 * move and then calls match_end_by_rules(). */
void match_play(Match *match, Move move, gint64 spent_ms);

/* Copies the detail, which may be NULL. */
void match_end(Match *match, Seat winner, Reason reason, const char *detail, gint64 wall_ms);
void match_end_by_rules(Match *match, gint64 wall_ms);

/* For a match that is held by value: a copy with texts of its own, and the freeing of those. */
Match match_duplicate(const Match *match);
void match_clear(Match *match);

Match *match_copy(const Match *match);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* SEAT_NONE once it has ended, for whatever reason. */
Seat match_turn(const Match *match);

/* The name of whoever made the latest move, or NULL. */
const char *match_last_mover(const Match *match);

/* The names of its moves, with spaces between. */
char *match_moves_text(const Match *match);

/* Whether it has ended with a result that counts in the totals. */
gboolean match_counts(const Match *match);

typedef enum {
    RESULT_NONE,
    RESULT_WIN,
    RESULT_LOSS,
    RESULT_TIE,
} Result;

/* RESULT_NONE for SEAT_NONE, and for a match that does not count. */
Result match_result_for(const Match *match, Seat seat);

/* The protocol's words. REASON_NONE has none, and gives NULL. */
const char *reason_name(Reason reason);
gboolean reason_from_name(const char *name, Reason *reason);
const char *result_name(Result result);

/* One player's results. */
typedef struct {
    guint64 played;
    guint64 wins;
    guint64 losses;
    guint64 ties;
} Tally;

void tally_add(Tally *tally, Result result);
/* Adds played, wins, losses and ties to the open object, spelled alike by every program. */
void tally_put_json(JsonWriter *json, const Tally *tally);
