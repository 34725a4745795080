/* A tally in JSON, spelled alike by every program. */
#pragma once

#include "base/json_writer.h"
#include "model/match.h"

/* Adds played, wins, losses and ties to the open object. */
void tally_put_json(JsonWriter *json, const Tally *tally);
