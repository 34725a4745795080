/* The hub's state, and the calls between its files. Private to core. */
#pragma once

#include "ai/solver.h"
#include "core/peer.h"

typedef struct Series Series;
typedef struct LiveMatch LiveMatch;
typedef struct Director Director;

/* A name that is registered, in use or challenged. The hub forgets any other. */
typedef struct {
    char spelling[NAME_SIZE];
    gboolean is_spelling_known; /* Until it is, `spelling` is only as someone typed it. */
    guint n_open_matches;       /* The store may not have the name until these are on disk. */
    SecretHash *token_hash;     /* NULL unless it is registered. */
    GQueue peers;               /* All that use the name. */
    GQueue waiting;             /* Those of them that wait for an opponent. */
    GQueue challengers;         /* Peers that wait to play this name. */
} NameEntry;

typedef enum {
    PRESENCE_CONNECTED,
    PRESENCE_EXPECTED, /* Seated in its absence. Its clock stands until it comes. */
    PRESENCE_AWAY,     /* Dropped, and within its grace. Its clock runs. */
    PRESENCE_GONE,     /* Kept only so that a resume can tell it how its match ended. */
    PRESENCE_NONE,     /* Being created or freed, and so in none of the hub's lists. */
} Presence;

struct Hub {
    HubSettings settings;
    Timers *timers;
    const HubDriver *driver;
    void *data;
    Rng rng;
    Solver *solver;

    GHashTable *names;           /* Spelling to NameEntry. */
    GHashTable *resumable;       /* Hash of a resume code to Peer. */
    GQueue peers[PRESENCE_NONE]; /* By presence, oldest first. */
    GHashTable *held_by_origin;  /* Origin to a count of absent peers that hold seats. */
    GHashTable *open_seeks;      /* Peers waiting for anyone, by their terms. */
    GQueue followers;            /* Watchers waiting for a match to start. */
    guint64 last_seek_serial;

    GHashTable *matches; /* Id to open LiveMatch. */
    GQueue match_order;  /* The same, newest first. */
    guint n_unrecorded;  /* Matches in PHASE_UNRECORDED. */
    gboolean has_recording_stopped;
    guint64 spare_id;
    gboolean is_draining;

    gboolean is_saving;
    gboolean is_suspended;
    GQueue changed; /* Series with changes that are not saved, the oldest change first. */
    Timer save_timer;

    GHashTable *directors; /* A tournament's name to its Director. */
    guint64 n_changes;     /* To tournaments: made, asked about, and known to be on disk. */
    guint64 n_changes_syncing;
    guint64 n_changes_synced;
    guint64 n_hurried_matches;
};

struct Peer {
    Hub *hub;
    PeerListener listener; /* NULL unless it is connected. */
    void *data;
    NameEntry *name;
    SecretHash resume_hash; /* Empty for a lab client, and until it has been welcomed. */
    char *address;          /* Of its latest connection. Either may be NULL. */
    char *origin;
    guint has_finished_match : 1; /* Before its latest, by the rules. */
    guint is_lab : 1;
    guint is_joining : 1; /* Its welcome waits for the spelling of its name. */
    guint has_provisional_boards : 1;
    guint follows_every_game : 1;
    guint is_following : 1; /* Watches one match after another. */
    guint is_entering : 1;  /* Its `joined` waits for the awaited change to reach the disk. */
    Presence presence;
    PeerState state;

    Seat seat;
    Series *series;   /* The latest, even once it is over. */
    LiveMatch *match; /* The latest that it played. */
    LiveMatch *watched;
    char *timeout_detail;

    Director *director; /* Of the tournament whose entry it has taken up, or NULL. */
    guint64 awaited_change;

    Seek *seek; /* NULL unless it is waiting. */
    guint64 seek_serial;
    guint64 last_challenge_serial; /* Of the latest challenge that it was told of. */
    guint n_unanswered; /* Challenges that it was told of since it last answered or played. */

    Timer timeout;       /* Ends an absence, or the wait for its name's spelling. */
    GQueue *queue;       /* Where it waits in the lobby or among watchers, or NULL. */
    GList presence_link; /* In hub->peers[presence]. */
    GList queue_link;    /* In *queue. */
    GList name_link;     /* In name->peers. */
    GList waiting_link;  /* In name->waiting. */
};

typedef enum {
    HOLDER_LEFT,   /* Its player has left the series. */
    HOLDER_PLAYER, /* The peer's presence says whether the player is here. */
    HOLDER_HOUSE,
} SeatHolder;

typedef struct {
    Peer *peer; /* Only of HOLDER_PLAYER. */
    SeatHolder holder;
    guint wants_again : 1;
    guint has_offered : 1; /* Since the last match, even if it was taken back. */
} SeriesSeat;

/* Reference counted. */
struct Series {
    Hub *hub;
    SeriesStats stats; /* From the first seat's side. */
    SeriesSeat seats[2];
    Level house_level;
    gboolean is_over;
    LiveMatch *current; /* Until its result is announced. */

    guint64 id;       /* Of its first match. */
    Peer *members[2]; /* By seat: those whose latest series it is, even once it is over. */
    guint is_saved : 1;
    guint is_match_saved : 1;
    guint have_seats_changed : 1;
    gint64 changed_at_ms;
    GList changed_link; /* In hub->changed, unless its data is NULL. */
};

typedef enum {
    PHASE_PLAYING,
    PHASE_RECORDING,
    PHASE_UNRECORDED, /* Announced, though not yet on disk. */
    PHASE_RECORDED,
} MatchPhase;

/* Reference counted: the hub holds it until it is on disk, and its players for a resume. */
struct LiveMatch {
    Match match;
    Series *series;
    NameEntry *names[2]; /* Kept in use until it is on disk. NULL for a seat with no peer. */
    MatchPhase phase;
    guint is_searching : 1;
    guint is_arranged : 1;
    guint is_saved_for_restart : 1; /* So nothing that happens here counts any more. */
    guint may_be_outdated : 1; /* Restored, and its players may have seen a later match start. */
    /* Of the turn, and then of the recording. It is stopped while the mover is expected. */
    Timer deadline;
    gint64 turn_started_ms; /* The match's clock is as of this moment. */
    Director *director;     /* NULL outside a tournament. */
    gint64 pace_ms;
    Timer pace; /* Runs in place of the deadline while a move that came too soon waits. */
    Move early_move;
    GQueue watchers;
    GList order_link;
};

static inline void notify(Peer *peer, PeerEvent event)
{
    if (peer && peer->listener)
        peer->listener(peer->data, &event);
}

static inline gboolean peer_can_resume(const Peer *peer)
{
    return peer->resume_hash.text[0] != '\0';
}

/* names.c */
GHashTable *names_new(void);
NameEntry *names_find(const Hub *hub, const char *name);
NameEntry *names_get(Hub *hub, const char *name);
void names_release(Hub *hub, NameEntry *entry);

/* peer.c */
Peer *peer_expect(Hub *hub, const char *name, const SecretHash *resume_hash, gint64 wait_ms);
void peer_finish_joining(Peer *peer);
void peer_catch_up(Peer *peer);
void peer_enqueue(Peer *peer, GQueue *queue);
void peer_dequeue(Peer *peer);

/* held_seats.c */
void held_seats_count(const Peer *peer, int change);

/* open_seeks.c */
gboolean seek_terms_agree(gconstpointer one_seek, gconstpointer other_seek);
GHashTable *open_seeks_new(void);
void open_seeks_add(Peer *peer);
void open_seeks_remove(Peer *peer);
Peer *open_seeks_oldest(const Hub *hub, const Seek *seek);

/* lobby.c */
gboolean lobby_check_idle(const Peer *peer, GError **error);
void lobby_withdraw(Peer *peer);
void lobby_make_idle(Peer *peer);

/* series.c */
Series *series_new(Hub *hub, const char *first, const char *second);
void series_seat_peer(Series *series, Seat seat, Peer *peer);
Seat series_house_seat(const Series *series);
void series_begin(Peer *peer, Seat seat, Peer *opponent, const Seek *seek);
void series_unref(Series *series);
void series_leave(Peer *peer);
void series_release(Peer *peer);
void series_restore_as_over(Series *series);
void series_match_announced(Series *series);
void series_catch_up(Peer *peer);
Peer *series_opponent(const Peer *peer);

/* live_match.c */
gboolean live_match_check_available(const Hub *hub, GError **error);
gboolean live_match_reserve(Hub *hub, GError **error);
LiveMatch *live_match_find_running(const Hub *hub, guint64 match_id);
LiveMatch *live_match_new(Series *series, const Match *match);
LiveMatch *live_match_open(Series *series, const Match *match);
LiveMatch *live_match_start(Series *series, const GameRules *rules, TimeControl clock,
                            const TournamentPlace *place);
void live_match_add_player(LiveMatch *live, Peer *peer);
void live_match_unref(LiveMatch *live);
void live_match_report(LiveMatch *live, MatchChange change);
void live_match_replay(LiveMatch *live, Peer *peer, Seat seat);
void live_match_end(LiveMatch *live, Seat winner, Reason reason, const char *detail);
void live_match_recording_overdue(LiveMatch *live);

/* referee.c */
void referee_next_turn(LiveMatch *live);
void referee_continue_turn(LiveMatch *live);
void referee_stop_turn(LiveMatch *live);
void referee_send_turn(LiveMatch *live);
void referee_cancel_search(LiveMatch *live);
void referee_on_deadline(void *live_match);
void referee_on_pace(void *live_match);
void referee_leave_match(Peer *peer, Reason reason, const char *detail);
LiveMatch *referee_running_match(const Peer *peer);

/* saving.c */
void saving_on_timer(void *data);
void saving_note_change(Series *series);
void saving_note_seats(Series *series);
void saving_note_result(Series *series);
void saving_note_restored(Series *series);
void saving_forget(Series *series);
void saving_stop(Hub *hub);

/* director.c, entries.c and rounds.c */
GHashTable *directors_new(void);
/* Has it look at its tournament again, once the present call is over. It may be NULL. */
void director_wake(Director *director);
void directors_wake_all(Hub *hub);
void entries_release(Peer *peer);
void entries_withdraw_peer(Peer *peer);
void entries_withdraw_banned(Hub *hub, const BanList *bans);
void rounds_note_start(LiveMatch *live);
void rounds_note_end(LiveMatch *live);
void rounds_note_announced(LiveMatch *live);

/* watch.c */
void watch_notify_all(LiveMatch *live, PeerEvent event);
void watch_match_started(LiveMatch *live);
void watch_match_announced(LiveMatch *live);
void watch_stop(Peer *peer);
