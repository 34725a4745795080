/* The hub's state, and the calls between its files. Private to core. */
#pragma once

#include "ai/solver.h"
#include "core/peer.h"

typedef struct Series Series;
typedef struct LiveMatch LiveMatch;

/* Everyone who uses a name, or asks for it. */
typedef struct {
    char spelling[NAME_SIZE];
    gboolean is_remembered; /* It has played or is registered, so it outlives its users. */
    SecretHash *token_hash;
    GQueue peers;
    GQueue waiting;
    GQueue challengers;
} NameEntry;

struct Hub {
    HubSettings settings;
    Timers *timers;
    const HubDriver *driver;
    void *data;
    Rng rng;
    Solver *solver;

    GHashTable *names;      /* Spelling to NameEntry. */
    GHashTable *resumable;  /* Resume secret to Peer. */
    GQueue connected;       /* Peers with a listener. */
    GQueue away;            /* Dropped peers within their grace. */
    GQueue lapsed;          /* Peers kept only so that a resume can tell them how it ended. */
    GHashTable *open_seeks; /* Peers waiting for anyone, by their terms. */
    GQueue followers;       /* Watchers waiting for a match to start. */
    guint64 last_seek_serial;

    GHashTable *matches; /* Id to open LiveMatch. */
    GQueue match_order;  /* The same, newest first. */
    guint n_unrecorded;  /* Matches in PHASE_UNRECORDED. */
    guint64 spare_id;
    gboolean is_draining;
};

struct Peer {
    Hub *hub;
    PeerListener listener; /* NULL while it is away. */
    void *data;
    NameEntry *name;
    Secret resume;
    PeerState state;
    gboolean is_lab;
    gboolean is_guessing;
    gboolean is_following; /* Watches one match after another. */

    Series *series; /* The latest, even once it is over. */
    Seat seat;
    LiveMatch *match; /* The latest that it played. */
    LiveMatch *watched;
    char *timeout_detail;

    Seek seek;
    guint64 seek_serial;
    guint64 heard_serial; /* Of the latest challenge that it was told of. */
    guint n_unanswered;   /* Challenges that it was told of since it last answered or played. */

    Timer absence;
    GQueue *presence;    /* The hub's connected, away or lapsed. */
    GQueue *waits_in;    /* Its place in the lobby or among watchers, or NULL. */
    GList presence_link; /* In *presence. */
    GList waits_link;    /* In *waits_in. */
    GList name_link;     /* In name->peers. */
    GList waiting_link;  /* In name->waiting. */
};

/* Reference counted. */
struct Series {
    Hub *hub;
    const GameRules *rules;
    TimeControl clock;
    char names[2][NAME_SIZE];
    Peer *peers[2];  /* NULL for the house, and for one who has left. */
    Seat house_seat; /* SEAT_NONE between two peers. */
    Level house_level;
    gboolean wants_again[2];
    gboolean has_offered[2]; /* Since the last match, even if it was taken back. */
    gboolean is_over;
    LiveMatch *current; /* Until its result is announced. */
    Tally tally;        /* From the first seat's side. */
    Seat last_mover;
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
    MatchPhase phase;
    gboolean is_searching;
    Timer deadline; /* Of the turn, and then of the recording. */
    gint64 turn_started_ms;
    gint64 clock_left_ms[2];
    GQueue watchers;
    GList order_link;
};

static inline void tell(Peer *peer, PeerEvent event)
{
    if (peer && peer->listener)
        peer->listener(peer->data, &event);
}

/* names.c */
GHashTable *names_new(void);
NameEntry *names_find(const Hub *hub, const char *name);
NameEntry *names_get(Hub *hub, const char *name);
void names_release(Hub *hub, NameEntry *entry);

/* peer.c */
void peer_wait_in(Peer *peer, GQueue *queue);
void peer_stop_waiting_in(Peer *peer);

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
void series_begin(Peer *peer, Seat seat, Peer *opponent, const Seek *seek);
void series_unref(Series *series);
void series_leave(Peer *peer);
void series_match_announced(Series *series);
void series_catch_up(Peer *peer);
Peer *series_opponent(const Peer *peer);

/* live_match.c */
gboolean live_match_check_available(const Hub *hub, GError **error);
gboolean live_match_reserve(Hub *hub, GError **error);
void live_match_start(Series *series);
void live_match_unref(LiveMatch *live);
void live_match_report(LiveMatch *live, MatchChange change);
void live_match_replay(LiveMatch *live, Peer *peer, Seat seat);
void live_match_end(LiveMatch *live, Seat winner, Reason reason, const char *detail);
void live_match_recording_overdue(LiveMatch *live);

/* referee.c */
void referee_next_turn(LiveMatch *live);
void referee_tell_turn(LiveMatch *live);
void referee_on_deadline(void *live_match);
void referee_walk_out(Peer *peer, Reason reason, const char *detail);
LiveMatch *referee_running_match(const Peer *peer);

/* watch.c */
void watch_tell_all(LiveMatch *live, PeerEvent event);
void watch_match_started(LiveMatch *live);
void watch_match_announced(LiveMatch *live);
void watch_stop(Peer *peer);
