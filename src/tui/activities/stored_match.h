/* Reading a match from the JSON of /matches/ID, which may come from anywhere. */
#pragma once

#include "base/json.h"
#include "model/match.h"

/* Every move is checked against the rules, and the names become printable. */
gboolean stored_match_read(JsonObject *object, Match *match, GError **error);
