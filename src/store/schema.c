#include "store/schema.h"

/* A released step is never edited: a change is one more step. */
static const char version_1[] =
    "CREATE TABLE marks (\n"
    "  next_match_id INTEGER NOT NULL, -- no id from here on has been handed out\n"
    "  indexed_below INTEGER NOT NULL -- spans and span_lists cover the matches with lower ids\n"
    ") STRICT;"
    "INSERT INTO marks VALUES (1, 0);"

    "CREATE TABLE players (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL COLLATE NOCASE UNIQUE,\n"
    "  token_hash TEXT, -- SHA-256 in hexadecimal; NULL unless registered\n"
    "  rated_after INTEGER NOT NULL DEFAULT 0 -- the rating is of matches with higher ids\n"
    ") STRICT;"

    "CREATE TABLE matches (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  game TEXT NOT NULL,\n"
    "  first INTEGER NOT NULL REFERENCES players,\n"
    "  second INTEGER NOT NULL REFERENCES players,\n"
    "  started_at INTEGER NOT NULL, -- milliseconds since 1970, UTC\n"
    "  ended_at INTEGER NOT NULL,\n"
    "  winner TEXT, -- first, second or NULL\n"
    "  reason TEXT NOT NULL,\n"
    "  provisional INTEGER NOT NULL, -- 1 if the moves are a guess at a lab client's meaning\n"
    "  first_rating INTEGER, -- after the match; both NULL if it is unrated\n"
    "  second_rating INTEGER,\n"
    "  moves TEXT NOT NULL, -- their names, with spaces between\n"
    "  detail TEXT\n"
    ") STRICT;"

    "CREATE TABLE totals (\n"
    "  game TEXT PRIMARY KEY,\n"
    "  first_wins INTEGER NOT NULL,\n"
    "  second_wins INTEGER NOT NULL,\n"
    "  ties INTEGER NOT NULL,\n"
    "  aborted INTEGER NOT NULL\n"
    ") STRICT, WITHOUT ROWID;"

    "CREATE TABLE standings (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  game TEXT NOT NULL,\n"
    "  player INTEGER NOT NULL REFERENCES players,\n"
    "  wins INTEGER NOT NULL,\n"
    "  losses INTEGER NOT NULL,\n"
    "  ties INTEGER NOT NULL,\n"
    "  rated INTEGER NOT NULL, -- how many matches are behind the rating\n"
    "  rating REAL NOT NULL,\n"
    "  deviation REAL NOT NULL,\n"
    "  volatility REAL NOT NULL,\n"
    "  UNIQUE (player, game)\n"
    ") STRICT;"

    "CREATE TABLE spans ( -- an index of matches by started_at\n"
    "  span INTEGER PRIMARY KEY, -- id / 4096\n"
    "  earliest INTEGER NOT NULL,\n"
    "  latest INTEGER NOT NULL\n"
    ") STRICT;"

    "CREATE TABLE span_lists ( -- an index of matches by player and game\n"
    "  span INTEGER NOT NULL,\n"
    "  player INTEGER NOT NULL, -- 0 for everyone\n"
    "  game TEXT NOT NULL,\n"
    "  first_entry INTEGER NOT NULL, -- tells apart the rows of one list\n"
    "  entries BLOB NOT NULL, -- 16 bits each, big-endian: id % 4096 * 2, plus 1 if rated\n"
    "  PRIMARY KEY (span, player, game, first_entry)\n"
    ") STRICT, WITHOUT ROWID;"

    "CREATE TABLE notes (key TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;";

const char *const *schema_steps(void)
{
    static const char *const steps[] = {version_1, NULL};
    return steps;
}

gint64 schema_current_version(void)
{
    return g_strv_length((char **)schema_steps());
}

gint64 schema_version_of(Db *db)
{
    return DB_NUMBER(db, "PRAGMA user_version");
}

gboolean schema_migrate(Db *db, const char *const *steps, GError **error)
{
    db_begin_writing(db);
    for (gint64 version = schema_version_of(db); steps[version]; version++) {
        g_autofree char *stamp =
            g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT,
                            SCHEMA_APPLICATION_ID, version + 1);
        db_script(db, steps[version]);
        db_script(db, stamp);
    }
    return db_end(db, error);
}

void schema_check_columns(Db *db)
{
    /* The steps themselves say what should be there, when run on an empty database. */
    sqlite3 *model = NULL;
    sqlite3_open(":memory:", &model);
    gint64 n_steps = schema_version_of(db);
    for (const char *const *step = schema_steps(); *step && n_steps-- > 0; step++)
        sqlite3_exec(model, *step, NULL, NULL, NULL);

    sqlite3_stmt *probes = NULL;
    sqlite3_prepare_v2(model,
                       "SELECT printf('SELECT %s FROM %s LIMIT 1', group_concat(c.name), t.name)"
                       " FROM sqlite_schema t, pragma_table_info(t.name) c"
                       " WHERE t.type = 'table' GROUP BY t.name",
                       -1, &probes, NULL);
    while (sqlite3_step(probes) == SQLITE_ROW)
        db_script(db, db_text(probes, 0));
    sqlite3_finalize(probes);
    sqlite3_close(model);
}
