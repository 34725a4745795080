/* A request for a match: which game, against whom, in which seat and on what clock. */
#pragma once

#include "base/name.h"
#include "games/game.h"
#include "model/level.h"
#include "model/time_control.h"

typedef enum {
    OPPONENT_HOUSE,
    OPPONENT_HOUSE_LEVEL,
    OPPONENT_ANYONE,
    OPPONENT_NAMED,
} OpponentKind;

/* WHO: house, house:LEVEL, anyone or a name. */
typedef struct {
    OpponentKind kind;
    Level level;
    char name[NAME_SIZE];
} Opponent;

gboolean opponent_parse(const char *text, Opponent *opponent, GError **error);

/* The match that a player asks for. */
typedef struct {
    const GameRules *rules;
    Opponent opponent;
    Seat seat; /* SEAT_NONE for either. */
    TimeControl clock;
    char invite[NAME_SIZE]; /* A code that the opponent must give too; or empty. */
} Seek;
