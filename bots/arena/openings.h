/* The file of --openings: one opening a line, as the names of its moves. */
#pragma once

#include "games/board.h"

#include <glib.h>

/* A GBytes of Moves for each opening. There is at least one, and none ends the match. */
GPtrArray *openings_read(const char *path, const GameRules *rules, GError **error);

Board openings_board(const GPtrArray *openings, guint index, const GameRules *rules);
