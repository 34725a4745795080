/* For the parts of the store that work on a reader's connection. */
#pragma once

#include "store/db.h"
#include "store/reader.h"

struct Reader {
    Db *db;
};

/* Takes over the reference. */
Reader *reader_new(Db *db);

/* As reader_totals(), within a transaction. */
Totals reader_load_totals(Reader *reader, const GameRules *game);
