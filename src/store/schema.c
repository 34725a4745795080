#include "store/schema.h"

#include "base/progress.h"

#define INSTRUCTIONS_PER_TICK 100000
/* SQLite counts its work in instructions. An upgrade takes about this many for each match. */
#define INSTRUCTIONS_PER_MATCH 200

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

static const char version_2[] =
    "DROP TABLE spans; DROP TABLE span_lists;"

    "CREATE TABLE counters (\n"
    "  next_match_id INTEGER NOT NULL, -- no id from here on has been handed out\n"
    "  version_1_matches INTEGER NOT NULL -- up to this end_order, the order is an estimate\n"
    ") STRICT;"
    "INSERT INTO counters SELECT next_match_id, (SELECT count(*) FROM matches) FROM marks;"
    "DROP TABLE marks;"

    "ALTER TABLE matches ADD end_order /* 1 for the first to end; ratings follow it */"
    " INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD first_late_moves /* in an arena, those within its margin */"
    " INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD second_late_moves INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD house_hurried /* 1 if it is unrated as the house lacked time */"
    " INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD move_notes /* in an arena, a line a move: its ms, and any comment */"
    " TEXT;"

    /* Version 1 rated an arena's matches in the order of their ids, and a daemon's as they ended.
     */
    "UPDATE matches SET end_order = place FROM ("
    "  SELECT id, row_number() OVER ("
    "    ORDER BY iif(EXISTS (SELECT * FROM notes WHERE key = 'arena-terms'), 0, ended_at), id"
    "  ) AS place FROM matches"
    ") AS ordered WHERE matches.id = ordered.id;"

    /* It kept late moves only in the detail, as in "late moves by seat: 21 0; ...". */
    "UPDATE matches SET first_late_moves = CAST(substr(detail, 21) AS INTEGER),"
    "  second_late_moves = CAST(substr(detail, 21 + instr(substr(detail, 21), ' ')) AS INTEGER)"
    " WHERE detail GLOB 'late moves by seat: *';"

    /* Its rated_after was a match's id. From here on it is an end_order. */
    "CREATE TEMP TABLE first_rated (player INTEGER PRIMARY KEY, end_order INTEGER);"
    "INSERT INTO first_rated SELECT p.id, min(m.end_order) FROM matches m"
    " CROSS JOIN players p ON p.id = m.first OR p.id = m.second"
    " WHERE p.rated_after > 0 AND m.id > p.rated_after GROUP BY p.id;"
    "ALTER TABLE players RENAME rated_after TO rated_after_id;"
    "ALTER TABLE players ADD rated_after /* the ratings are of matches with a higher end_order */"
    " INTEGER NOT NULL DEFAULT 0;"
    "UPDATE players SET rated_after = coalesce("
    "  (SELECT end_order - 1 FROM first_rated WHERE player = players.id),"
    "  (SELECT version_1_matches FROM counters)"
    ") WHERE rated_after_id > 0;"
    "ALTER TABLE players DROP rated_after_id; DROP TABLE first_rated;"

    "CREATE TABLE rating_baselines ( -- ratings set by registering, or taken over from version 1\n"
    "  after_end_order INTEGER NOT NULL,\n"
    "  player INTEGER NOT NULL REFERENCES players,\n"
    "  game TEXT NOT NULL,\n"
    "  rated INTEGER NOT NULL,\n"
    "  rating REAL NOT NULL,\n"
    "  deviation REAL NOT NULL,\n"
    "  volatility REAL NOT NULL,\n"
    "  PRIMARY KEY (after_end_order, player, game)\n"
    ") STRICT, WITHOUT ROWID;"
    "INSERT INTO rating_baselines SELECT version_1_matches, player, game, rated, rating, deviation,"
    " volatility FROM counters, standings WHERE rated > 0;"

    "CREATE TABLE match_blocks ( -- the range of the start times and end_orders in each block\n"
    "  block INTEGER PRIMARY KEY, -- of the matches with this id / 4096\n"
    "  earliest_start INTEGER NOT NULL,\n"
    "  latest_start INTEGER NOT NULL,\n"
    "  first_end INTEGER NOT NULL,\n"
    "  last_end INTEGER NOT NULL\n"
    ") STRICT;"
    "CREATE INDEX matches_by_first ON matches (id / 4096, game, first, end_order, first_rating);"
    "CREATE INDEX matches_by_second ON matches (id / 4096, game, second, end_order, second_rating);"
    "INSERT INTO match_blocks SELECT id / 4096, min(started_at), max(started_at), min(end_order),"
    " max(end_order) FROM matches GROUP BY 1;"
    "CREATE INDEX leaderboard ON standings (game, rating DESC) WHERE rated > 0;"
    "CREATE INDEX registered_players ON players (name) WHERE token_hash NOT NULL;"

    "CREATE TABLE open_series ( -- those that a player could resume after a restart\n"
    "  id INTEGER PRIMARY KEY, -- that of its first match\n"
    "  first_seat TEXT NOT NULL, -- player, house, lab, reserved or left\n"
    "  second_seat TEXT NOT NULL,\n"
    "  first_resume TEXT, -- SHA-256 of a player's resume code, in hexadecimal\n"
    "  second_resume TEXT,\n"
    "  house_level TEXT NOT NULL,\n"
    "  clock_base INTEGER NOT NULL, -- milliseconds; 0 without a clock\n"
    "  clock_increment INTEGER NOT NULL,\n"
    "  arranged INTEGER NOT NULL, -- 1 if the players were paired by name\n"
    "  is_over INTEGER NOT NULL -- 1 if it is kept only to tell its last result\n"
    ") STRICT;"
    "CREATE TABLE open_series_totals ( -- once a match of the series has ended\n"
    "  series INTEGER PRIMARY KEY REFERENCES open_series,\n"
    "  last_match INTEGER NOT NULL REFERENCES matches,\n"
    "  first_wins INTEGER NOT NULL,\n"
    "  second_wins INTEGER NOT NULL,\n"
    "  ties INTEGER NOT NULL,\n"
    "  last_mover TEXT, -- first, second or NULL\n"
    "  may_have_rematch INTEGER NOT NULL -- 0 if the players were seen to pause after last_match\n"
    ") STRICT;"
    "CREATE TABLE live_matches ( -- a row goes in the transaction that adds its result\n"
    "  series INTEGER PRIMARY KEY REFERENCES open_series,\n"
    "  id INTEGER NOT NULL,\n"
    "  game TEXT NOT NULL,\n"
    "  first TEXT NOT NULL, -- a name\n"
    "  second TEXT NOT NULL,\n"
    "  started_at INTEGER NOT NULL,\n"
    "  rated INTEGER NOT NULL,\n"
    "  provisional INTEGER NOT NULL,\n"
    "  moves TEXT NOT NULL,\n"
    "  first_left INTEGER NOT NULL, -- milliseconds on the clock, if the series has one\n"
    "  second_left INTEGER NOT NULL,\n"
    "  turn_left INTEGER NOT NULL, -- milliseconds that the mover has for this move\n"
    "  tournament TEXT, -- a name; these three are NULL outside a tournament\n"
    "  round INTEGER,\n"
    "  pairing INTEGER,\n"
    "  house_hurried INTEGER NOT NULL\n"
    ") STRICT;"

    "CREATE TABLE lab_series ( -- what each connection of a lab client came to\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL COLLATE NOCASE,\n"
    "  registered INTEGER NOT NULL, -- 1 if the client proved that the name is its own\n"
    "  started_at INTEGER NOT NULL,\n"
    "  ended_at INTEGER NOT NULL,\n"
    "  repeats INTEGER NOT NULL, -- how many series the row stands for\n"
    "  played INTEGER NOT NULL,\n"
    "  wins INTEGER NOT NULL,\n"
    "  losses INTEGER NOT NULL,\n"
    "  ties INTEGER NOT NULL,\n"
    "  dialect TEXT NOT NULL,\n"
    "  ending TEXT, -- NULL while the client is connected\n"
    "  complete INTEGER NOT NULL,\n"
    "  detail TEXT,\n"
    "  connection INTEGER -- NULL once it has ended\n"
    ") STRICT;"
    "CREATE INDEX lab_series_by_name ON lab_series (name);"
    "CREATE INDEX open_lab_series ON lab_series (connection) WHERE connection NOT NULL;"
    "CREATE INDEX unregistered_lab_series ON lab_series (id) WHERE NOT registered;"

    "CREATE TABLE tournaments (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL COLLATE NOCASE UNIQUE,\n"
    "  game TEXT NOT NULL,\n"
    "  format TEXT NOT NULL,\n"
    "  state TEXT NOT NULL, -- open, running, finished or cancelled\n"
    "  rounds INTEGER NOT NULL, -- 0 while they depend on how many will enter\n"
    "  matches INTEGER NOT NULL, -- of each pairing\n"
    "  seed INTEGER NOT NULL, -- of the draw\n"
    "  clock_base INTEGER NOT NULL, -- these four are milliseconds\n"
    "  clock_increment INTEGER NOT NULL,\n"
    "  no_show INTEGER NOT NULL,\n"
    "  pace INTEGER NOT NULL,\n"
    "  arena INTEGER NOT NULL, -- 1 if an arena plays it\n"
    "  edition INTEGER NOT NULL -- counts the times that it was rewritten\n"
    ") STRICT;"
    "CREATE TABLE tournament_entrants (\n"
    "  tournament INTEGER NOT NULL REFERENCES tournaments,\n"
    "  number INTEGER NOT NULL, -- from 0, in the order of entering\n"
    "  name TEXT NOT NULL COLLATE NOCASE,\n"
    "  registered INTEGER NOT NULL, -- 1 if it entered with its token\n"
    "  withdrawn INTEGER NOT NULL,\n"
    "  rank INTEGER, -- both NULL until the tournament has finished\n"
    "  points REAL,\n"
    "  PRIMARY KEY (tournament, number)\n"
    ") STRICT, WITHOUT ROWID;"
    "CREATE TABLE tournament_pairings (\n"
    "  tournament INTEGER NOT NULL REFERENCES tournaments,\n"
    "  number INTEGER NOT NULL, -- from 0, round after round\n"
    "  round INTEGER NOT NULL,\n"
    "  first INTEGER NOT NULL, -- an entrant's number\n"
    "  second INTEGER, -- NULL in a bye\n"
    "  results INTEGER NOT NULL, -- the next three, and the matches that nobody came to\n"
    "  first_wins INTEGER NOT NULL,\n"
    "  second_wins INTEGER NOT NULL,\n"
    "  ties INTEGER NOT NULL,\n"
    "  PRIMARY KEY (tournament, number)\n"
    ") STRICT, WITHOUT ROWID;"
    "ALTER TABLE matches ADD tournament /* these three are NULL outside a tournament */"
    " INTEGER REFERENCES tournaments;"
    "ALTER TABLE matches ADD round INTEGER;"
    "ALTER TABLE matches ADD pairing INTEGER;"
    "CREATE INDEX matches_by_pairing ON matches (tournament, pairing) WHERE tournament NOT NULL;"

    "CREATE TABLE bans (\n"
    "  target TEXT PRIMARY KEY COLLATE NOCASE, -- a name, or an address\n"
    "  banned_at INTEGER NOT NULL\n"
    ") STRICT, WITHOUT ROWID;"

    "CREATE TABLE lab_codes (\n"
    "  player INTEGER PRIMARY KEY REFERENCES players,\n"
    "  code_hash TEXT NOT NULL -- SHA-256 of the code in lower case, in hexadecimal\n"
    ") STRICT;"
    "CREATE TABLE students (\n"
    "  position INTEGER PRIMARY KEY, -- in the order of their import\n"
    "  player INTEGER NOT NULL UNIQUE REFERENCES players,\n"
    "  id TEXT NOT NULL COLLATE NOCASE UNIQUE, -- these two are as the class list has them\n"
    "  display TEXT NOT NULL\n"
    ") STRICT;"

    "CREATE VIEW named_matches AS SELECT m.id, game, a.name AS first, b.name AS second,\n"
    "  CASE winner WHEN 'first' THEN a.name WHEN 'second' THEN b.name END AS winner, reason,\n"
    "  datetime(started_at / 1000, 'unixepoch') AS started,\n"
    "  datetime(ended_at / 1000, 'unixepoch') AS ended, end_order, moves, detail\n"
    "FROM matches m JOIN players a ON a.id = m.first JOIN players b ON b.id = m.second;"
    "CREATE VIEW named_standings AS SELECT name, game, wins, losses, ties, rated, rating, "
    "deviation\n"
    "FROM standings JOIN players ON players.id = player;";

/* Each leads to a version from the one before. */
static const char *const steps[] = {version_1, version_2};

gint64 schema_current_version(void)
{
    return G_N_ELEMENTS(steps);
}

gint64 schema_version_of(Db *db)
{
    return DB_NUMBER(db, "PRAGMA user_version");
}

gboolean schema_migrate(Db *db, GError **error)
{
    db_begin_writing(db);
    for (gint64 version = schema_version_of(db); version < schema_current_version(); version++) {
        g_autofree char *stamp =
            g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT,
                            SCHEMA_APPLICATION_ID, version + 1);
        db_script(db, steps[version]);
        db_script(db, stamp);
    }
    return db_end(db, error);
}

typedef struct {
    UpgradeProgressFunc report;
    void *data;
    guint64 n_matches;
    guint64 n_instructions;
} Upgrade;

static int report_progress(void *data)
{
    Upgrade *upgrade = data;
    guint64 expected = (upgrade->n_matches + 1) * INSTRUCTIONS_PER_MATCH;
    upgrade->report(upgrade->data, (guint)MIN(100 * upgrade->n_instructions / expected, 99));
    upgrade->n_instructions += INSTRUCTIONS_PER_TICK;
    return 0;
}

static void show_progress(void *progress, guint percent)
{
    progress_show(progress, percent, 100, "upgrading from an older release's format");
}

gboolean schema_upgrade(Db *db, UpgradeProgressFunc report, void *data, GError **error)
{
    Progress progress = progress_begin(0);
    Upgrade upgrade = {.report = report ? report : show_progress,
                       .data = report ? data : &progress,
                       .n_matches = DB_NUMBER(db, "SELECT count(*) FROM matches")};
    report_progress(&upgrade);
    sqlite3_progress_handler(db_handle(db), INSTRUCTIONS_PER_TICK, report_progress, &upgrade);
    gboolean upgraded = schema_migrate(db, error);
    sqlite3_progress_handler(db_handle(db), 0, NULL, NULL);
    progress_clear(&progress);
    if (upgraded)
        upgrade.report(upgrade.data, 100);
    return upgraded;
}

void schema_check_columns(Db *db)
{
    /* The steps themselves say what should be there, when run on an empty database. */
    sqlite3 *model = NULL;
    sqlite3_open(":memory:", &model);
    gint64 n_steps = schema_version_of(db);
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && n_steps-- > 0; i++)
        sqlite3_exec(model, steps[i], NULL, NULL, NULL);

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
