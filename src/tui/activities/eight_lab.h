/* The Game of Eight for two people, in the very words of the programming lab that it comes from. */
#pragma once

#include "tui/front.h"

/* Plays one match on a plain front. Returns FALSE, having done nothing, for any other game. */
gboolean eight_lab_play(Front *front, const GameRules *rules);
