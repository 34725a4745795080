/* Queries of a store. A reader is for one thread at a time. A call sees one moment of the store,
 * with every result that has been reported as recorded, and holds no lock once it returns. Names
 * ignore case. */
#pragma once

#include "model/match.h"

/* Inside this folder it is a Db; elsewhere it has only these calls. */
typedef struct Db Reader;

/* The database must exist: store_open() makes it. One of an older format version is left as it is,
 * and read through an upgraded temporary copy. */
Reader *reader_open(const char *state_dir, GError **error);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* Aborted matches are stored, but are in no count other than their own. */
typedef struct {
    guint64 played;
    guint64 first_wins;
    guint64 second_wins;
    guint64 ties;
    guint64 aborted;
} Totals;

/* Counts one ended match. */
void totals_add(Totals *totals, const Match *match);

/* Of one game, or of all for NULL. */
gboolean reader_totals(Reader *db, const GameRules *game, Totals *totals, GError **error);

/* NULL with no error if there is no such match. */
Match *reader_match(Reader *db, guint64 id, GError **error);

/* All zero means every match, newest first. Ids are in the order that matches started. */
typedef struct {
    const char *player;    /* In either seat; or NULL. */
    const GameRules *game; /* Or NULL. */
    gint64 since_ms;       /* Started at or after this. */
    gint64 until_ms;       /* Started before this; 0 for no bound. */
    guint64 before_id;     /* Only lower ids; 0 for no bound. The cursor when newest come first. */
    guint64 after_id;      /* Only higher ids. The cursor when oldest come first. */
    gboolean oldest_first;
    /* Orders by the end instead. `before_id` then means: ended before that match did. */
    gboolean last_ended_first;
    gboolean hides_banned; /* Leaves out the matches of banned names other than `player`. */
} MatchFilter;

/* The lists below own their elements, hold at most `most`, and are NULL on failure. To learn
 * whether another page follows, ask for one more than you show. */

/* Of Match, aborted ones included. */
GPtrArray *reader_matches(Reader *db, const MatchFilter *filter, guint most, GError **error);

/* One player in one game. Self-play counts once for each seat, and is unrated. */
typedef struct {
    const GameRules *game;
    Tally tally;
    guint64 rated; /* The matches behind the rating, which starts afresh on registering. */
    double rating; /* Glicko-2; 1500 with a deviation of 350 until a match is rated. */
    double deviation;
} Standing;

/* Freed with g_free(). */
typedef struct {
    char name[NAME_SIZE]; /* As first spelled. */
    gboolean registered;
    Tally tally;
    guint n_games;
    Standing by_game[]; /* Those with a match that counts, in the order of the list of games. */
} PlayerRecord;

/* NULL with no error if the name has neither played nor ever been registered. */
PlayerRecord *reader_player(Reader *db, const char *name, GError **error);

/* Of PlayerRecord, in the order of their names, from the one after `after_name` (or NULL).
 * Banned names are left out here and on the leaderboard. */
GPtrArray *reader_players(Reader *db, const char *after_name, guint most, GError **error);

/* As reader_players(), but only the names that contain the text. It also finds a lab client that
 * never got as far as a match. */
GPtrArray *reader_search_players(Reader *db, const char *text, const char *after_name, guint most,
                                 GError **error);

/* Of PlayerRecord: all that are registered, in the order of their names. */
GPtrArray *reader_registered_players(Reader *db, GError **error);

typedef struct {
    char name[NAME_SIZE];
    gboolean registered;
    Standing standing;
    guint64 rank; /* From 1. */
} Leader;

/* Of Leader: those with a rated match, highest rating first. `after_rank` is 0 for the first
 * page, and then the rank that ended the page before. */
GPtrArray *reader_leaderboard(Reader *db, const GameRules *game, guint64 after_rank, guint most,
                              GError **error);

/* The name's rank on that leaderboard, or 0 if it is not on it. */
gboolean reader_rank(Reader *db, const char *name, const GameRules *game, guint64 *rank,
                     GError **error);

typedef struct {
    guint64 match_id;
    gint64 at_ms;
    int rating; /* After that match. */
} RatingPoint;

/* Of RatingPoint, in the order of ending, since the name was last registered. It reaches back at
 * most LIMIT_HISTORY_MATCHES, is thinned evenly to `most`, and keeps its latest point. */
GArray *reader_rating_history(Reader *db, const char *name, const GameRules *game, guint most,
                              GError **error);

/* What store_set_note() kept. NULL with no error if there is none. */
char *reader_note(Reader *db, const char *key, GError **error);
