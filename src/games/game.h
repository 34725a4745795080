/* The interface of a rule set. A game is one file that fills a GameRules, and one line in
 * local.mk. Two seats take turns; nothing is hidden and nothing is left to chance. */
#pragma once

#include "base/rng.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GAME_MAX_MOVES 225 /* Of one match, and of the moves that a game can spell. */
#define GAME_STATE_BYTES 64
#define GAME_POSITION_SIZE 232
#define VIEW_MAX_CELLS 225
#define VIEW_MAX_NUMBERS 4
#define MOVE_NONE UINT8_MAX

typedef enum {
    SEAT_FIRST,
    SEAT_SECOND,
    SEAT_NONE,
} Seat;

/* The wins share their values with the seats. */
typedef enum {
    OUTCOME_FIRST_WINS = SEAT_FIRST,
    OUTCOME_SECOND_WINS = SEAT_SECOND,
    OUTCOME_TIE,
    OUTCOME_OPEN,
} Outcome;

/* An index into the game's move_names. */
typedef uint8_t Move;

/* Plain bytes, copied with = and all zero at the start. A game lays its own struct over them,
 * declared with GAME_STATE so that the compiler allows that. */
typedef struct {
    _Alignas(uint64_t) unsigned char bytes[GAME_STATE_BYTES];
} GameState;
#define GAME_STATE __attribute__((may_alias))

typedef struct {
    Seat mark;        /* Whose mark stands here, or SEAT_NONE. */
    Seat block_owner; /* Who won the block that holds this cell, or SEAT_NONE. */
    Move move;        /* The legal move that choosing this cell plays, or MOVE_NONE. */
    bool is_last;     /* The latest move put its mark here. */
    bool is_winning;  /* Part of the line that won. */
} ViewCell;

/* How a person finds a move's name on the grid. */
typedef enum {
    VIEW_LABEL_CELLS,   /* Each free cell shows its move. */
    VIEW_LABEL_COLUMNS, /* Columns are numbered from 1, and a move is a column. */
    VIEW_LABEL_EDGES,   /* Columns are lettered from a, and rows numbered from 1. */
} ViewLabels;

typedef struct {
    const char *label;
    int value;
} ViewNumber;

/* A position as the terminal, the text API and the page all draw it. */
typedef struct {
    int rows;
    int columns;
    int block_size; /* Heavier lines part the grid into blocks this wide; 0 for none. */
    ViewLabels labels;
    ViewCell cells[VIEW_MAX_CELLS]; /* Row by row from the top left. */
    int n_numbers;
    ViewNumber numbers[VIEW_MAX_NUMBERS];
} GameView;

typedef struct {
    const char *name; /* In the protocol: "tictactoe". */
    const char *title;
    const char *summary;   /* How it is won, in a sentence. */
    const char *move_help; /* Completes "a move is ...". */
    const char *move_noun; /* Optional: "cell", as in "cell 5". */
    const char *const *move_names;
    int n_move_names;
    int max_moves;
    bool is_solved; /* Small enough to search whole, at once. */

    /* Of an open match, in rising order. There is always at least one. */
    int (*legal_moves)(const GameState *state, Move *moves);
    /* Why an open match does not allow this move, or NULL if it does. */
    const char *(*refusal)(const GameState *state, Move move);
    /* The move is legal. Returns how the match stands after it. */
    Outcome (*apply)(GameState *state, Move move);
    void (*write_position)(const GameState *state, char position[GAME_POSITION_SIZE]);
    /* The view arrives with blank cells. `last` is MOVE_NONE at the start. */
    void (*fill_view)(const GameState *state, Move last, GameView *view);
    /* Optional: plays an open match to its end at random, faster than the calls above can. */
    Outcome (*playout)(const GameState *state, Rng *rng);
    /* Optional: whether one of the mover's moves wins, faster than trying each of them can tell. */
    bool (*can_win_at_once)(const GameState *state);
} GameRules;

static inline Seat seat_other(Seat seat)
{
    return seat == SEAT_FIRST ? SEAT_SECOND : SEAT_FIRST;
}

static inline Seat seat_at_ply(int ply)
{
    return ply % 2 ? SEAT_SECOND : SEAT_FIRST;
}

/* SEAT_NONE for a tie or an open match. */
static inline Seat outcome_winner(Outcome outcome)
{
    return outcome <= OUTCOME_SECOND_WINS ? (Seat)outcome : SEAT_NONE;
}

static inline Outcome outcome_won_by(Seat seat)
{
    return (Outcome)seat;
}

/* "first", "second" or "none". */
const char *seat_name(Seat seat);
bool seat_from_name(const char *name, Seat *seat);

/* "X", "O" or "". */
const char *seat_mark(Seat seat);

/* Every bit depends on the whole state and on the salt. */
uint64_t game_state_hash(const GameState *state, uint64_t salt);

/* Ignores case. MOVE_NONE if the game has no move of that name. */
Move game_find_move(const GameRules *rules, const char *name);
