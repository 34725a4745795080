/* One run of noughts-soak: its settings, and all that it counts. */
#pragma once

#include "base/address.h"
#include "model/match.h"
#include "net/reactor.h"
#include "proto/lab/dialect.h"
#include "tools/soak/latency.h"
#include "tournament/tournament.h"

typedef struct {
    Address address;
    Address http;
    guint64 pairs;
    gint64 duration_ms;
    guint64 seed;
    char *dialect_name;
    guint64 kills;
    gint64 may_lose_ms; /* A kill may take what is younger than this. */
    guint64 tournaments;
    char *daemon_path;
    const char *ca_path; /* The certificate of the server that --kills starts. */
    gboolean chaos;
    gboolean json;
} SoakSettings;

typedef enum {
    FAULT_SPLIT,
    FAULT_GLUED,
    FAULT_GARBAGE,
    FAULT_ILLEGAL,
    FAULT_STALE,
    FAULT_SLOW_READ,
    FAULT_DROP,
} ChaosFault;
#define N_FAULTS (FAULT_DROP + 1)

typedef enum {
    VIA_TCP,
    VIA_TLS,
    VIA_WEBSOCKET,
} SoakTransport;
#define N_TRANSPORTS (VIA_WEBSOCKET + 1)
extern const char *const soak_transport_names[N_TRANSPORTS];

#define N_SOAK_FORMATS 3
extern const TournamentFormat soak_formats[N_SOAK_FORMATS];

typedef struct {
    const SoakSettings *settings;
    Reactor *reactor;
    Rng rng;
    GPtrArray *dialects; /* Lab clients take turns with these. */
    gboolean is_stopping;
    guint n_pairs_playing;

    Tally tally; /* From the first seat's side. */
    guint64 *played_by_game;
    guint64 played_at_lab_level;
    guint64 moves;
    guint64 faults[N_FAULTS];
    guint64 connections[N_TRANSPORTS];
    LatencyHistogram move_latency;   /* From sending a move to hearing of it. */
    LatencyHistogram result_latency; /* From the last move to `over`, which waits for the disk. */
    GArray *kill_times_us;           /* Of gint64, on the monotonic clock. */
    struct {
        guint64 results_checked;  /* Announced before a kill, and looked up after it. */
        guint64 results_replayed; /* Saved before a kill, and announced after it. */
        guint64 matches_resumed;
        guint64 matches_rewound;
        guint64 matches_too_young; /* Lost, but within the allowance. */
        gint64 oldest_loss_us;     /* The age of the oldest move or start that a kill took. */
    } outages;
    struct {
        guint64 finished[N_SOAK_FORMATS]; /* And checked. */
        guint64 interrupted;              /* Of those, by at least one kill. */
        guint64 matches;
    } tournaments;
    guint64 n_mismatches;
    GPtrArray *mismatches; /* The first few, as sentences. */
} Soak;

/* Fails if there is no such dialect, or it cannot share a port with the full level. */
Soak *soak_new(const SoakSettings *settings, Reactor *reactor, GError **error);
void soak_free(Soak *soak);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Soak, soak_free)

/* Decides at random whether to inject this fault now, and counts it. Never without --chaos. */
gboolean soak_inject_fault(Soak *soak, ChaosFault fault);
const char *soak_fault_name(ChaosFault fault);

gboolean soak_has_kills_left(const Soak *soak);

void soak_count_match(Soak *soak, const Board *board, Seat winner);
Result soak_result_for(Seat seat, Seat winner);

/* Also winds the run down, since the totals can no longer be trusted. */
void soak_mismatch(Soak *soak, const char *format, ...) G_GNUC_PRINTF(2, 3);
