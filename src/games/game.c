#include "games/game.h"

#include <strings.h>

static const char *const seat_names[] = {"first", "second", "none"};

const char *seat_name(Seat seat)
{
    return seat_names[seat];
}

bool seat_from_name(const char *name, Seat *seat)
{
    for (Seat candidate = SEAT_FIRST; candidate <= SEAT_NONE; candidate++) {
        if (strcasecmp(name, seat_names[candidate]) == 0) {
            *seat = candidate;
            return true;
        }
    }
    return false;
}

const char *seat_mark(Seat seat)
{
    static const char *const marks[] = {"X", "O", ""};
    return marks[seat];
}

Move game_find_move(const GameRules *rules, const char *name)
{
    for (int move = 0; move < rules->n_move_names; move++) {
        if (strcasecmp(name, rules->move_names[move]) == 0)
            return (Move)move;
    }
    return MOVE_NONE;
}
