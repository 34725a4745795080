/* Matches and boards as the API shows them. */
#pragma once

#include "base/json_writer.h"
#include "model/match.h"

/* Each adds members to the open object: all of a match, or its "position", "board" and "view". */
void match_put_json(JsonWriter *json, const Match *match, gboolean is_live);
void board_put_json(JsonWriter *json, const Board *board);

typedef struct {
    char text[40];
} TimeText;

/* RFC 3339, in UTC, to the millisecond. */
TimeText time_text(gint64 ms);

const char *match_state_name(gboolean is_live);
