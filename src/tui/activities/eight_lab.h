/* The Game of Eight for two people, in the very words of the programming lab that it comes from. */
#pragma once

#include "tui/ui.h"

/* Plays one match on the plain backend. Returns FALSE, having done nothing, for any other game. */
gboolean eight_lab_play(Ui *ui, const GameRules *rules);
