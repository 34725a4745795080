/* Matches and boards as the API shows them. */
#pragma once

#include "base/json_writer.h"
#include "base/time_text.h"
#include "model/match.h"

/* Each adds members to the open object: all of a match, or its "position", "board" and "view". */
void match_put_json(JsonWriter *json, const Match *match, gboolean is_live);
void board_put_json(JsonWriter *json, const Board *board);

const char *match_state_name(gboolean is_live);
