#include "games/game.h"

#include <string.h>
#include <strings.h>

#define CASE_BIT ('a' ^ 'A')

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

uint64_t game_state_hash(const GameState *state, uint64_t salt)
{
    uint64_t hash = rng_from_seed(salt).state;
    for (size_t i = 0; i < GAME_STATE_BYTES; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, &state->bytes[i], sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return rng_from_seed(hash).state;
}

Move game_find_move(const GameRules *rules, const char *name)
{
    for (int move = 0; move < rules->n_move_names; move++) {
        /* Reading a stored match looks up every move, and the first letter spares most calls. */
        const char *candidate = rules->move_names[move];
        if ((*name | CASE_BIT) == (*candidate | CASE_BIT) && strcasecmp(name, candidate) == 0)
            return (Move)move;
    }
    return MOVE_NONE;
}
