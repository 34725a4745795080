#include "store/ledger.h"

#include "games/registry.h"
#include "store/glicko.h"
#include "store/match_row.h"
#include "store/schema.h"

#include <math.h>

#define LIMIT_CACHED_PLAYERS 16384

/* An index by player would dirty a page for each player in each commit, and that would cost more
 * than all the rest. So `seats` is filled in bulk, and readers scan the newest matches instead. */
#define LIMIT_UNSEATED_MATCHES 4096

typedef struct {
    const GameRules *game; /* NULL until it is loaded. */
    gint64 player;
    Tally tally;
    guint64 rated;
    Glicko glicko;
    gboolean is_changed;
} Account;

typedef struct {
    char name[NAME_SIZE];
    gint64 id;
    Account by_game[];
} Player;

typedef struct {
    gint64 number;
    gint64 earliest_ms;
    gint64 latest_ms;
} Span;
#define NO_SPAN ((Span){.number = -1})

struct Ledger {
    Db *db;
    GHashTable *players; /* A cache of Player, by name. */
    gint64 data_version; /* Moves when another process writes, which spoils the cache. */

    /* Of the open transaction. */
    GPtrArray *changed; /* Account. */
    Totals *totals;     /* By game. */
    Span span;
    guint64 seats_below;
    guint64 highest_id;
};

Ledger *ledger_new(Db *db)
{
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->db = db;
    ledger->players = g_hash_table_new_full(name_hash, name_equal, NULL, g_free);
    ledger->changed = g_ptr_array_new();
    ledger->totals = g_new0(Totals, games_count());
    ledger->span = NO_SPAN;
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->players);
    g_ptr_array_unref(ledger->changed);
    g_free(ledger->totals);
    g_free(ledger);
}

void ledger_begin(Ledger *ledger)
{
    db_begin_writing(ledger->db);
    gint64 data_version = DB_NUMBER(ledger->db, "PRAGMA data_version");
    if (data_version != ledger->data_version ||
        g_hash_table_size(ledger->players) > LIMIT_CACHED_PLAYERS)
        g_hash_table_remove_all(ledger->players);
    ledger->data_version = data_version;
    ledger->seats_below = DB_NUMBER(ledger->db, "SELECT seats_below FROM marks");
    ledger->highest_id = 0;
}

static gint64 find_or_add_player(Db *db, const char *name)
{
    gint64 id = DB_NUMBER(db, "SELECT id FROM players WHERE name = ?", DB_TEXT(name));
    if (id)
        return id;
    DB_RUN(db, "INSERT INTO players (name) VALUES (?)", DB_TEXT(name));
    return sqlite3_last_insert_rowid(db_handle(db));
}

static Account load_account(Db *db, gint64 player, const GameRules *game)
{
    Account account = {.game = game, .player = player, .glicko = GLICKO_UNRATED};
    sqlite3_stmt *row = DB_QUERY(db,
                                 "SELECT wins, losses, ties, rated, rating, deviation, volatility"
                                 " FROM standings WHERE game = ? AND player = ?",
                                 DB_TEXT(game->name), DB_INT(player));
    if (db_next(db, row)) {
        account.tally = tally_from_row(row, 0);
        account.rated = sqlite3_column_int64(row, 3);
        account.glicko.rating = sqlite3_column_double(row, 4);
        account.glicko.deviation = sqlite3_column_double(row, 5);
        account.glicko.volatility = sqlite3_column_double(row, 6);
    }
    sqlite3_reset(row);
    return account;
}

static Account *find_account(Ledger *ledger, const char *name, const GameRules *game)
{
    Player *player = g_hash_table_lookup(ledger->players, name);
    if (!player) {
        player = g_malloc0(sizeof *player + games_count() * sizeof(Account));
        g_strlcpy(player->name, name, sizeof player->name);
        player->id = find_or_add_player(ledger->db, name);
        g_hash_table_insert(ledger->players, player->name, player);
    }
    Account *account = &player->by_game[games_index_of(game)];
    if (!account->game)
        *account = load_account(ledger->db, player->id, game);
    return account;
}

/* Each match is a rating period of its own. */
static void rate(Account *const accounts[2], Seat winner)
{
    const Glicko before[2] = {accounts[SEAT_FIRST]->glicko, accounts[SEAT_SECOND]->glicko};
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        GlickoResult result = {
            .opponent = before[seat_other(seat)],
            .score = winner == SEAT_NONE ? 0.5 : winner == seat,
        };
        accounts[seat]->glicko = glicko_update(before[seat], &result, 1);
        accounts[seat]->rated++;
    }
}

static void count(Ledger *ledger, const Match *match, Account *const accounts[2])
{
    totals_add(&ledger->totals[games_index_of(match->board.rules)], match);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND && match_counts(match); seat++) {
        tally_add(&accounts[seat]->tally, match_result_for(match, seat));
        if (!accounts[seat]->is_changed)
            g_ptr_array_add(ledger->changed, accounts[seat]);
        accounts[seat]->is_changed = TRUE;
    }
}

static void write_span(Ledger *ledger)
{
    const Span *span = &ledger->span;
    if (span->number >= 0)
        DB_RUN(ledger->db,
               "INSERT INTO spans VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
               " SET earliest = min(earliest, ?2), latest = max(latest, ?3)",
               DB_INT(span->number), DB_INT(span->earliest_ms), DB_INT(span->latest_ms));
    ledger->span = NO_SPAN;
}

static void widen_span(Ledger *ledger, const Match *match)
{
    Span *span = &ledger->span;
    gint64 number = (gint64)(match->id / SCHEMA_SPAN_IDS);
    if (number != span->number) {
        write_span(ledger);
        *span = (Span){.number = number, .earliest_ms = G_MAXINT64, .latest_ms = G_MININT64};
    }
    span->earliest_ms = MIN(span->earliest_ms, match->started_at_ms);
    span->latest_ms = MAX(span->latest_ms, match->started_at_ms);
}

/* Self-play has one row, not two. */
static void seat_matches(Db *db, guint64 from_id, guint64 to_id)
{
    DB_RUN(db,
           "INSERT OR IGNORE INTO seats SELECT first, game, first_rating NOT NULL, id"
           " FROM matches WHERE id BETWEEN ?1 AND ?2 UNION ALL"
           " SELECT second, game, first_rating NOT NULL, id"
           " FROM matches WHERE id BETWEEN ?1 AND ?2",
           DB_INT(from_id), DB_INT(to_id));
}

static DbValue rating_value(const Account *account, gboolean is_rated)
{
    return is_rated ? DB_INT(lround(account->glicko.rating)) : DB_NULL;
}

void ledger_add_match(Ledger *ledger, const Match *match)
{
    const GameRules *game = match->board.rules;
    Account *first = find_account(ledger, match->names[SEAT_FIRST], game);
    Account *second = find_account(ledger, match->names[SEAT_SECOND], game);
    Account *const accounts[2] = {first, second};
    gboolean is_rated = match->rated && match_counts(match) && first != second;
    count(ledger, match, accounts);
    if (is_rated)
        rate(accounts, match->winner);

    char moves[MOVES_TEXT_SIZE];
    moves_to_text(&match->board, moves);
    const char *winner = match->winner == SEAT_NONE ? NULL : seat_name(match->winner);
    /* OR FAIL spares SQLite a journal for the statement; any failure undoes the transaction. */
    DB_RUN(ledger->db,
           "INSERT OR FAIL INTO matches (id, game, first, second, started_at, ended_at, winner,"
           " reason, provisional, first_rating, second_rating, moves, detail)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_INT(match->id), DB_TEXT(game->name), DB_INT(first->player), DB_INT(second->player),
           DB_INT(match->started_at_ms), DB_INT(match->ended_at_ms), DB_TEXT(winner),
           DB_TEXT(reason_name(match->reason)), DB_INT(match->provisional != FALSE),
           rating_value(first, is_rated), rating_value(second, is_rated), DB_TEXT(moves),
           DB_TEXT(match->detail));
    widen_span(ledger, match);
    if (match->id < ledger->seats_below) /* It outlasted the matches around it. */
        seat_matches(ledger->db, match->id, match->id);
    ledger->highest_id = MAX(ledger->highest_id, match->id);
}

static void write_accounts(Ledger *ledger)
{
    for (guint i = 0; i < ledger->changed->len; i++) {
        Account *account = ledger->changed->pdata[i];
        DB_RUN(ledger->db, "REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
               DB_TEXT(account->game->name), DB_INT(account->player), DB_INT(account->tally.wins),
               DB_INT(account->tally.losses), DB_INT(account->tally.ties), DB_INT(account->rated),
               DB_REAL(account->glicko.rating), DB_REAL(account->glicko.deviation),
               DB_REAL(account->glicko.volatility));
        account->is_changed = FALSE;
    }
    g_ptr_array_set_size(ledger->changed, 0);
}

static void write_totals(Ledger *ledger)
{
    for (size_t i = 0; i < games_count(); i++) {
        Totals *more = &ledger->totals[i];
        if (more->played || more->aborted)
            DB_RUN(ledger->db,
                   "INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
                   " SET first_wins = first_wins + ?2, second_wins = second_wins + ?3,"
                   " ties = ties + ?4, aborted = aborted + ?5",
                   DB_TEXT(games_at(i)->name), DB_INT(more->first_wins), DB_INT(more->second_wins),
                   DB_INT(more->ties), DB_INT(more->aborted));
        *more = (Totals){0};
    }
}

gboolean ledger_commit(Ledger *ledger, GError **error)
{
    write_accounts(ledger);
    write_totals(ledger);
    write_span(ledger);
    if (ledger->highest_id >= ledger->seats_below + LIMIT_UNSEATED_MATCHES) {
        seat_matches(ledger->db, ledger->seats_below, ledger->highest_id);
        DB_RUN(ledger->db, "UPDATE marks SET seats_below = ?", DB_INT(ledger->highest_id + 1));
    }
    if (db_end(ledger->db, error))
        return TRUE;
    g_hash_table_remove_all(ledger->players); /* It holds what was just undone. */
    return FALSE;
}

void ledger_set_note(Ledger *ledger, const char *key, const char *text)
{
    DB_RUN(ledger->db, "REPLACE INTO notes VALUES (?, ?)", DB_TEXT(key), DB_TEXT(text));
}

void ledger_set_token(Ledger *ledger, const char *name, const SecretHash *token_hash)
{
    Db *db = ledger->db;
    if (!token_hash) {
        DB_RUN(db, "UPDATE players SET token_hash = NULL WHERE name = ?", DB_TEXT(name));
        return;
    }
    g_assert(ledger->changed->len == 0);
    g_hash_table_remove(ledger->players, name);
    gint64 player = find_or_add_player(db, name);
    DB_RUN(db,
           "UPDATE players SET token_hash = ?,"
           " rated_after = (SELECT coalesce(max(id), 0) FROM matches) WHERE id = ?",
           DB_TEXT(token_hash->text), DB_INT(player));
    DB_RUN(db,
           "UPDATE standings SET rated = 0, rating = ?, deviation = ?, volatility = ?"
           " WHERE game IN (SELECT game FROM totals) AND player = ?",
           DB_REAL(GLICKO_UNRATED.rating), DB_REAL(GLICKO_UNRATED.deviation),
           DB_REAL(GLICKO_UNRATED.volatility), DB_INT(player));
}

guint64 ledger_next_match_id(Ledger *ledger)
{
    return DB_NUMBER(ledger->db, "SELECT max(next_match_id,"
                                 " (SELECT coalesce(max(id), 0) + 1 FROM matches)) FROM marks");
}

void ledger_set_next_match_id(Ledger *ledger, guint64 id)
{
    DB_RUN(ledger->db, "UPDATE marks SET next_match_id = ?", DB_INT(id));
}
