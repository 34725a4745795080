/* What a write changes in the tables. Totals and standings are folded in memory, and written once
 * a transaction. For one thread at a time. */
#pragma once

#include "base/secret.h"
#include "model/match.h"
#include "store/db.h"

typedef struct Ledger Ledger;

/* The connection must outlive it. With 0 for `kept_matches`, nothing is deleted. */
Ledger *ledger_new(Db *db, guint kept_matches);
void ledger_free(Ledger *ledger);

/* The calls below go between these two, and take effect all together or not at all. */
void ledger_begin(Ledger *ledger);
gboolean ledger_commit(Ledger *ledger, GError **error);

void ledger_add_match(Ledger *ledger, const Match *match);
void ledger_set_note(Ledger *ledger, const char *key, const char *text);

/* With a hash, also starts the name's ratings afresh. Not in a transaction that adds matches. */
void ledger_set_token(Ledger *ledger, const char *name, const SecretHash *token_hash);

guint64 ledger_next_match_id(Ledger *ledger);
void ledger_set_next_match_id(Ledger *ledger, guint64 id);
