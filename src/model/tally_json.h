/* A tally in JSON, spelled alike by every program. */
#pragma once

#include "base/json.h"
#include "model/match.h"

/* Adds played, wins, losses and ties to the builder's open object. */
void tally_put_json(JsonBuilder *builder, const Tally *tally);
