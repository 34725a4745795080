/* The list of games. */
#pragma once

#include "games/game.h"

/* The lab's game, and the default everywhere. */
extern const GameRules tictactoe_rules;

size_t games_count(void);
const GameRules *games_at(size_t index);
size_t games_index_of(const GameRules *rules);

/* By its name or its title, whatever the case and the separators: tic-tac-toe, connect-four. NULL
 * if there is no such game. */
const GameRules *games_find(const char *name);

/* Every name, in order, with commas between: "tictactoe,eight". */
const char *games_names(void);

/* The same for people to read: "tictactoe, eight". */
const char *games_choices(void);

/* The first release's clients stop at the start of a match of any other game. */
bool games_was_in_first_release(const GameRules *rules);
