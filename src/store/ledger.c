#include "store/ledger.h"

#include "games/registry.h"
#include "store/glicko.h"
#include "store/match_row.h"
#include "store/spans.h"

#include <math.h>

typedef struct {
    const GameRules *game; /* NULL until it is loaded. */
    gint64 player;
    gint64 row; /* In `standings`; 0 until it has one. */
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

struct Ledger {
    Db *db;
    guint kept_matches;
    GHashTable *players; /* A cache of Player, by name. */
    gint64 data_version; /* Moves when another process writes, which spoils the cache. */

    /* Of the open transaction. */
    GPtrArray *changed; /* Account. */
    Totals *totals;     /* By game. */
    GArray *match_ids;
};

Ledger *ledger_new(Db *db, guint kept_matches)
{
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->db = db;
    ledger->kept_matches = kept_matches;
    ledger->players = g_hash_table_new_full(name_hash, name_equal, NULL, g_free);
    ledger->changed = g_ptr_array_new();
    ledger->totals = g_new0(Totals, games_count());
    ledger->match_ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->players);
    g_ptr_array_unref(ledger->changed);
    g_array_unref(ledger->match_ids);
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
    sqlite3_stmt *row =
        DB_QUERY(db,
                 "SELECT wins, losses, ties, rated, rating, deviation, volatility, id"
                 " FROM standings WHERE game = ? AND player = ?",
                 DB_TEXT(game->name), DB_INT(player));
    if (db_next(db, row)) {
        account.tally = tally_from_row(row, 0);
        account.rated = sqlite3_column_int64(row, 3);
        account.glicko.rating = sqlite3_column_double(row, 4);
        account.glicko.deviation = sqlite3_column_double(row, 5);
        account.glicko.volatility = sqlite3_column_double(row, 6);
        account.row = sqlite3_column_int64(row, 7);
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
    g_array_append_val(ledger->match_ids, match->id);
}

static void write_account(Db *db, Account *account)
{
    if (!account->row) {
        DB_RUN(db, "INSERT INTO standings VALUES (NULL, ?, ?, 0, 0, 0, 0, 0, 0, 0)",
               DB_TEXT(account->game->name), DB_INT(account->player));
        account->row = sqlite3_last_insert_rowid(db_handle(db));
    }
    DB_RUN(db,
           "UPDATE OR FAIL standings SET wins = ?, losses = ?, ties = ?, rated = ?, rating = ?,"
           " deviation = ?, volatility = ? WHERE id = ?",
           DB_INT(account->tally.wins), DB_INT(account->tally.losses), DB_INT(account->tally.ties),
           DB_INT(account->rated), DB_REAL(account->glicko.rating),
           DB_REAL(account->glicko.deviation), DB_REAL(account->glicko.volatility),
           DB_INT(account->row));
    account->is_changed = FALSE;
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
    for (guint i = 0; i < ledger->changed->len; i++)
        write_account(ledger->db, ledger->changed->pdata[i]);
    g_ptr_array_set_size(ledger->changed, 0);
    write_totals(ledger);
    if (ledger->kept_matches)
        DB_RUN(ledger->db, "DELETE FROM matches WHERE id <= (SELECT max(id) FROM matches) - ?",
               DB_INT(ledger->kept_matches));
    else
        spans_update(ledger->db, ledger->match_ids);
    g_array_set_size(ledger->match_ids, 0);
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
           " WHERE player = ?",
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
