/* Matches as JSON. Every move of a watched match comes through here, and a page of a list holds
 * tens of thousands of cells, so this writes text directly: json-glib allocates for each value. */
#pragma once

#include "model/match.h"

void match_json_append(GString *out, const Match *match, gboolean is_live);

/* An object with a match's "position", "board" and "view". */
void board_json_append(GString *out, const Board *board);

/* A JSON string, or null. Bytes other than printable ASCII are escaped. */
void text_json_append(GString *out, const char *text_or_null);

typedef struct {
    char text[40];
} TimeText;

/* RFC 3339, in UTC, to the millisecond. */
TimeText time_text(gint64 ms);

const char *match_state_name(gboolean is_live);
