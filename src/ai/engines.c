#include "ai/engines.h"

#include "ai/connect4/engine.h"
#include "ai/gomoku/engine.h"
#include "ai/solver.h"
#include "ai/ultimate/engine.h"

/* One row for each game that has an engine of its own. */
static const Engine *const own_engines[] = {
    &connect4_engine,
    &ultimate_engine,
    &gomoku_engine,
    NULL,
};

const Engine *engine_for(const GameRules *rules)
{
    for (const Engine *const *engine = own_engines; *engine; engine++) {
        if (g_str_equal((*engine)->game, rules->name))
            return *engine;
    }
    return rules->is_solved ? &solver_engine : &generic_engine;
}

Value value_of_outcome(Outcome outcome, Seat seat)
{
    if (outcome == OUTCOME_OPEN)
        return VALUE_UNKNOWN;
    if (outcome == OUTCOME_TIE)
        return VALUE_TIE;
    return outcome == outcome_won_by(seat) ? VALUE_WIN : VALUE_LOSS;
}

Value value_reversed(Value value)
{
    return value == VALUE_UNKNOWN ? value : (Value)(VALUE_WIN - value);
}

double value_score(Value value)
{
    return value / 2.0;
}

const char *value_name(Value value)
{
    static const char *const names[] = {"loss", "tie", "win", NULL};
    return names[value];
}
