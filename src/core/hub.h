/* The hub: players, lobby, matches, series and clocks. It does no I/O and knows no wire. These
 * calls are for the driver that runs it; those in peer.h are for players. */
#pragma once

#include "base/secret.h"
#include "base/timers.h"
#include "model/ban_list.h"
#include "model/saved_match.h"
#include "model/series_stats.h"
#include "tournament/record.h"

typedef struct Hub Hub;

typedef struct {
    Level house_level;
    gboolean house_is_person; /* `noughts host`: whoever asks for the house challenges player1. */
    gboolean registered_only;
    gint64 turn_time_ms;
    gint64 grace_ms;
} HubSettings;

typedef enum {
    TOURNAMENT_CREATED,
    TOURNAMENT_CHANGED,       /* Its state, or the list of its entries. */
    TOURNAMENT_ENTRY_CHANGED, /* The index is the entrant. */
    TOURNAMENT_PAIRED,        /* The index is the new round's first pairing. */
} TournamentChange;

/* What the hub needs from the world. None of these may call back into the hub. */
typedef struct {
    /* An id that has never been used, or 0 if none can be had just now. */
    guint64 (*take_match_id)(void *data);
    gint64 (*wall_clock_ms)(void *data);
    Secret (*make_secret)(void *data);
    /* Asks how the name was first spelled. The driver answers with hub_name_found(), unless it
     * returns FALSE because it cannot look. */
    gboolean (*look_up_name)(void *data, const char *name);
    /* The driver answers MATCH_ENDED with hub_recorded(). */
    void (*match_changed)(void *data, const Match *match, MatchChange change);
    /* hub_is_healthy() has a new answer, which no player has heard of yet. */
    void (*health_changed)(void *data);
    /* From the first seat's side. */
    void (*series_ended)(void *data, const SeriesStats *stats);
    /* The driver answers with hub_search_done(), unless it is cancelled first. The budget includes
     * waiting. `client` is the same for all searches that one client causes. */
    void (*start_search)(void *data, const Match *match, gint64 budget_ms, guint64 seed,
                         guint client);
    void (*cancel_search)(void *data, guint64 match_id);
    /* These two are called only after hub_start_saving(). What is saved must reach the disk in
     * order: with the result if MATCH_ENDED comes next, and otherwise at the flush. */
    void (*save)(void *data, const SavedMatch *saved, SaveParts parts);
    void (*flush_saves)(void *data);
    /* Both may be NULL. A change must reach the disk in order with the results. The driver answers
     * a sync with hub_tournaments_synced(), once every change so far has. */
    void (*save_tournament)(void *data, const TournamentRecord *record, TournamentChange change,
                            guint index);
    void (*sync_tournaments)(void *data);
} HubDriver;

Hub *hub_new(const HubSettings *settings, Timers *timers, guint64 seed, const HubDriver *driver,
             void *data);
/* Every connected peer must have left first. */
void hub_free(Hub *hub);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hub, hub_free)

Timers *hub_timers(const Hub *hub);
const HubSettings *hub_settings(const Hub *hub);
/* New times apply from the next turn, and a new level from the next series. */
void hub_configure(Hub *hub, const HubSettings *settings);

/* The result of this match is on disk. */
void hub_recorded(Hub *hub, guint64 match_id);
/* Saving failed: waiting results are announced as unrecorded, and no match starts until they are
 * all on disk. */
void hub_recording_failed(Hub *hub);
/* Nothing will be saved again, so no match starts from here on. */
void hub_recording_stopped(Hub *hub);
gboolean hub_is_healthy(const Hub *hub);

/* A move that was hurried, by getting less than the full effort, makes the match unrated. */
void hub_search_done(Hub *hub, guint64 match_id, int ply, Move move, gboolean is_hurried);
guint64 hub_count_hurried_matches(const Hub *hub);

/* Starts no more matches. */
void hub_drain(Hub *hub);
void hub_cancel_drain(Hub *hub);
gboolean hub_has_registered_lab_client(const Hub *hub);
/* Drains, and aborts every match being played. */
void hub_abort_matches(Hub *hub);

/* Matches being played, or ended and not yet on disk. */
guint hub_count_open_matches(const Hub *hub);
/* The same, but for those whose players have been told that the result is not on disk. */
guint hub_count_live_matches(const Hub *hub);
/* Only those being played. */
guint hub_count_running_matches(const Hub *hub);
/* The open matches, newest first, at most `most`. The elements are const Match. */
GPtrArray *hub_list_matches(const Hub *hub, guint most);

/* From here on the driver is handed each change to a series, within LIMIT_SAVE_AGE_MS and
 * LIMIT_SAVE_BATCH_MS together. Call it before restoring any. */
void hub_start_saving(Hub *hub);
/* The first step of a stop that keeps the matches: clocks stand, commands wait for good, and lab
 * clients' matches are aborted. Results on their way to the disk are still announced. */
void hub_suspend(Hub *hub);
gboolean hub_is_suspended(const Hub *hub);
/* The second: hands over the last changes. The driver hears no more of the matches being played,
 * whatever their players do. */
void hub_finish_saving(Hub *hub);

/* Returns FALSE unless the match is being played. */
gboolean hub_save_match(const Hub *hub, guint64 match_id, SavedMatch *saved);

/* Carries on with a saved match, and reports it as MATCH_STARTED. Its players are absent until they
 * resume, and a player's clock stands until then. After `wait_ms`, a match that nobody came back to
 * is aborted; in any other, whoever is still absent has just dropped. A match with a seat that
 * cannot be resumed is aborted at once. One that has ended is not reported: its players can resume
 * to hear the result, and go on with the series. Restore in the order of the matches' ids. */
gboolean hub_restore_match(Hub *hub, const SavedMatch *saved, gint64 wait_ms, GError **error);

/* The spelling is NULL for a name that has never been stored. */
void hub_name_found(Hub *hub, const char *name, const char *spelling);

/* Registers the name, or with NULL opens it to anyone. */
void hub_set_token_hash(Hub *hub, const char *name, const SecretHash *token_hash);
gboolean hub_name_is_registered(const Hub *hub, const char *name);

/* Sends away everyone who uses the name, aborting their matches. Returns how many were connected.
 */
guint hub_kick(Hub *hub, const char *name, const char *why);
/* The same for everyone whose name or address is banned, who are also withdrawn from
 * tournaments. */
guint hub_kick_banned(Hub *hub, const BanList *bans);

/* Seats kept for absent players: those who last came from this origin, or with NULL all. */
guint hub_count_held_seats(const Hub *hub, const char *origin);
