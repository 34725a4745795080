#include "games/registry.h"
#include "store/glicko.h"
#include "store/match_row.h"
#include "web/archive.h"
#include "web/live/match_table.h"

#include <math.h>

typedef struct {
    Tally tally;
    guint64 rated;
    Glicko glicko;
} Account;

typedef struct {
    char name[NAME_SIZE];
    GList link; /* In the order of last playing. */
    Account by_game[];
} Player;

/* What one remembered match did to the ratings. */
typedef struct {
    guint64 id;
    gint64 at_ms;
    const Account *accounts[2]; /* NULL if it was not rated. */
    int ratings[2];
} Entry;

typedef struct {
    Archive archive;
    guint capacity;
    Totals totals;
    MatchTable *matches;
    GQueue entries; /* Of Entry, in the order of ending. */
    GTree *players; /* By name. */
    GQueue by_recency;
} Memory;

static Player *touch_player(Memory *memory, const char *name)
{
    Player *player = g_tree_lookup(memory->players, name);
    if (player) {
        g_queue_unlink(&memory->by_recency, &player->link);
    } else {
        player = g_malloc0(sizeof *player + games_count() * sizeof(Account));
        g_strlcpy(player->name, name, sizeof player->name);
        player->link.data = player;
        for (size_t i = 0; i < games_count(); i++)
            player->by_game[i].glicko = GLICKO_UNRATED;
        g_tree_insert(memory->players, player->name, player);
    }
    g_queue_push_tail_link(&memory->by_recency, &player->link);
    return player;
}

static void rate(Account *const accounts[2], Seat winner, Entry *entry)
{
    const Glicko before[2] = {accounts[SEAT_FIRST]->glicko, accounts[SEAT_SECOND]->glicko};
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        double score = winner == SEAT_NONE ? 0.5 : winner == seat;
        Account *account = accounts[seat];
        account->glicko =
            glicko_update(before[seat], &(GlickoResult){before[seat_other(seat)], score}, 1);
        account->rated++;
        entry->accounts[seat] = account;
        entry->ratings[seat] = (int)lround(account->glicko.rating);
    }
}

/* Two players a match, so whoever is forgotten is in no entry. */
static void forget_oldest(Memory *memory)
{
    if (memory->entries.length > memory->capacity) {
        g_autofree Entry *entry = g_queue_pop_head(&memory->entries);
        match_table_remove(memory->matches, entry->id);
    }
    while (memory->by_recency.length > 2 * memory->capacity) {
        const Player *player = g_queue_pop_head_link(&memory->by_recency)->data;
        g_tree_remove(memory->players, player->name);
    }
}

static void add(Archive *archive, const Match *match)
{
    Memory *memory = (Memory *)archive;
    Account *accounts[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Player *player = touch_player(memory, match->names[seat]);
        accounts[seat] = &player->by_game[games_index_of(match->board.rules)];
        if (match_counts(match))
            tally_add(&accounts[seat]->tally, match_result_for(match, seat));
    }
    Entry entry = {.id = match->id, .at_ms = match->ended_at_ms};
    if (match->rated && match_counts(match) && accounts[SEAT_FIRST] != accounts[SEAT_SECOND])
        rate(accounts, match->winner, &entry);
    totals_add(&memory->totals, match);
    match_table_put(memory->matches, match);
    g_queue_push_tail(&memory->entries, g_memdup2(&entry, sizeof entry));
    forget_oldest(memory);
}

static gboolean get_totals(Archive *archive, Totals *totals, GError **error)
{
    *totals = ((Memory *)archive)->totals;
    return TRUE;
}

static Match *get_match(Archive *archive, guint64 id, GError **error)
{
    const Match *match = match_table_find(((Memory *)archive)->matches, id);
    return match ? match_copy(match) : NULL;
}

static GPtrArray *list_matches(Archive *archive, const MatchFilter *filter, guint most,
                               GError **error)
{
    return match_table_list(((Memory *)archive)->matches, filter, most);
}

static Standing standing_of(const Player *player, const GameRules *game)
{
    const Account *account = &player->by_game[games_index_of(game)];
    return (Standing){.game = game,
                      .tally = account->tally,
                      .rated = account->rated,
                      .rating = account->glicko.rating,
                      .deviation = account->glicko.deviation};
}

static PlayerRecord *record_of(const Player *player)
{
    PlayerRecord *record = g_malloc0(sizeof *record + games_count() * sizeof(Standing));
    g_strlcpy(record->name, player->name, sizeof record->name);
    for (size_t i = 0; i < games_count(); i++) {
        const Tally *tally = &player->by_game[i].tally;
        if (tally->played > 0)
            record->by_game[record->n_games++] = standing_of(player, games_at(i));
        record->tally.played += tally->played;
        record->tally.wins += tally->wins;
        record->tally.losses += tally->losses;
        record->tally.ties += tally->ties;
    }
    return record;
}

static PlayerRecord *get_player(Archive *archive, const char *name, GError **error)
{
    const Player *player = g_tree_lookup(((Memory *)archive)->players, name);
    return player ? record_of(player) : NULL;
}

static GPtrArray *list_players(Archive *archive, const char *after_name, guint most, GError **error)
{
    GPtrArray *records = g_ptr_array_new_with_free_func(g_free);
    GTreeNode *node = g_tree_upper_bound(((Memory *)archive)->players, after_name ?: "");
    for (; node && records->len < most; node = g_tree_node_next(node))
        g_ptr_array_add(records, record_of(g_tree_node_value(node)));
    return records;
}

static int highest_first(gconstpointer a, gconstpointer b)
{
    double one = ((const Leader *)a)->standing.rating;
    double other = ((const Leader *)b)->standing.rating;
    return (one < other) - (one > other);
}

static GPtrArray *list_leaders(Archive *archive, const GameRules *game, guint64 after_rank,
                               guint most, GError **error)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Leader));
    GTreeNode *node = g_tree_node_first(((Memory *)archive)->players);
    for (; node; node = g_tree_node_next(node)) {
        Leader leader = {.standing = standing_of(g_tree_node_value(node), game)};
        g_strlcpy(leader.name, g_tree_node_key(node), sizeof leader.name);
        if (leader.standing.rated > 0)
            g_array_append_val(all, leader);
    }
    g_array_sort(all, highest_first);
    GPtrArray *page = g_ptr_array_new_with_free_func(g_free);
    for (guint64 i = after_rank; i < all->len && page->len < most; i++) {
        Leader *leader = g_memdup2(&g_array_index(all, Leader, i), sizeof *leader);
        leader->rank = i + 1;
        g_ptr_array_add(page, leader);
    }
    return page;
}

static void thin_evenly(GArray *points, guint most)
{
    if (points->len <= most)
        return;
    for (guint64 i = 0; i < most; i++)
        g_array_index(points, RatingPoint, i) =
            g_array_index(points, RatingPoint, (i + 1) * points->len / most - 1);
    g_array_set_size(points, most);
}

static GArray *list_ratings(Archive *archive, const char *name, const GameRules *game, guint most,
                            GError **error)
{
    const Memory *memory = (Memory *)archive;
    const Player *player = g_tree_lookup(memory->players, name);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(RatingPoint));
    for (const GList *link = memory->entries.head; player && link; link = link->next) {
        const Entry *entry = link->data;
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            RatingPoint point = {entry->id, entry->at_ms, entry->ratings[seat]};
            if (entry->accounts[seat] == &player->by_game[games_index_of(game)])
                g_array_append_val(points, point);
        }
    }
    thin_evenly(points, most);
    return points;
}

static void free_archive(Archive *archive)
{
    Memory *memory = (Memory *)archive;
    match_table_free(memory->matches);
    g_queue_clear_full(&memory->entries, g_free);
    g_tree_unref(memory->players);
    g_free(memory);
}

static int compare_names(gconstpointer a, gconstpointer b, gpointer unused)
{
    return g_ascii_strcasecmp(a, b);
}

Archive *archive_new_in_memory(guint capacity)
{
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){.archive = {.add = add,
                                   .totals = get_totals,
                                   .match = get_match,
                                   .matches = list_matches,
                                   .player = get_player,
                                   .players = list_players,
                                   .leaderboard = list_leaders,
                                   .ratings = list_ratings,
                                   .free = free_archive},
                       .capacity = capacity,
                       .matches = match_table_new(),
                       .players = g_tree_new_full(compare_names, NULL, NULL, g_free)};
    return &memory->archive;
}
