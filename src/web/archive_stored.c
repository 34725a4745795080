#include "web/archive.h"

typedef struct {
    Archive archive;
    Reader *reader;
} Stored;

static Reader *reader_of(Archive *archive)
{
    return ((Stored *)archive)->reader;
}

static void add(Archive *archive, const Match *match)
{
    /* The store has it already. */
}

static gboolean get_totals(Archive *archive, Totals *totals, GError **error)
{
    return reader_totals(reader_of(archive), NULL, totals, error);
}

static Match *get_match(Archive *archive, guint64 id, GError **error)
{
    return reader_match(reader_of(archive), id, error);
}

static GPtrArray *list_matches(Archive *archive, const MatchFilter *filter, guint most,
                               GError **error)
{
    return reader_matches(reader_of(archive), filter, most, error);
}

static PlayerRecord *get_player(Archive *archive, const char *name, GError **error)
{
    return reader_player(reader_of(archive), name, error);
}

static GPtrArray *list_players(Archive *archive, const char *after_name, guint most, GError **error)
{
    return reader_players(reader_of(archive), after_name, most, error);
}

static GPtrArray *list_leaders(Archive *archive, const GameRules *game, guint64 after_rank,
                               guint most, GError **error)
{
    return reader_leaderboard(reader_of(archive), game, after_rank, most, error);
}

static GArray *list_ratings(Archive *archive, const char *name, const GameRules *game, guint most,
                            GError **error)
{
    return reader_rating_history(reader_of(archive), name, game, most, error);
}

static void free_archive(Archive *archive)
{
    reader_free(reader_of(archive));
    g_free(archive);
}

Archive *archive_open_stored(const char *state_dir, GError **error)
{
    Reader *reader = reader_open(state_dir, error);
    if (!reader)
        return NULL;
    Stored *stored = g_new(Stored, 1);
    stored->reader = reader;
    stored->archive = (Archive){.is_stored = TRUE,
                                .add = add,
                                .totals = get_totals,
                                .match = get_match,
                                .matches = list_matches,
                                .player = get_player,
                                .players = list_players,
                                .leaderboard = list_leaders,
                                .ratings = list_ratings,
                                .free = free_archive};
    return &stored->archive;
}
