/* A hub and its sessions, with a clock, a disk and connections that an input controls.
 *
 * simulation.c drives them. match_log.c follows what the hub tells its driver, output_checks.c what
 * it tells its players, and invariants.c checks those two accounts against the hub itself. */
#pragma once

#include "proto/session.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/steps.h"

typedef struct Simulation Simulation;

/* One match, as the driver has heard of it. */
typedef struct {
    Match match; /* Without its detail. */
    Naive naive;
    gint64 deadline_ms; /* As the mover was told it, or TIME_NEVER. */
    gboolean is_searching;
    gboolean is_recorded;    /* Or lost in a crash. */
    gint64 unsaved_since_ms; /* Its oldest change that is not on disk, or TIME_NEVER. */
    gboolean may_lack_start; /* In a replay after a crash. */
} LoggedMatch;

typedef struct {
    GPtrArray *by_id; /* Of LoggedMatch, by id from 1. */
    guint n_open;
    Tally matches; /* From the first seat's side, as matches end. */
    Tally series;  /* The same, as series end. */
} MatchLog;

typedef enum {
    PROTOCOL_UNKNOWN,
    PROTOCOL_FULL,
    PROTOCOL_LAB,
} ProtocolLevel;

typedef struct {
    Simulation *sim;
    char label[sizeof "a <"];
    Session *session; /* NULL while it is closed. */
    GString *backlog; /* Written, and not yet fed. */
    gboolean is_paused;
    gboolean is_ending; /* Its input ends after the backlog. */
    gboolean has_ended;
    gboolean is_closing;

    gboolean is_traced;
    gint64 held_bytes; /* Fed and not yet consumed, if is_held_known. */
    gboolean is_held_known;
    size_t turn_output_bytes;
    guint64 fingerprint; /* Of everything else, when its latest message was taken. */

    GString *lab_output; /* All that it has been sent at the lab level. */

    /* What it has been told at the full level. */
    ProtocolLevel level;
    LoggedMatch *logged; /* From `start` until `over`. */
    Seat seat;
    int n_moves;
    gboolean has_turn;
} Connection;

typedef enum {
    DISK_WORKS,
    DISK_HANGS,
    DISK_FAILS,
} Disk;

struct Simulation {
    Timers *timers;
    Hub *hub;
    SessionSettings settings;
    Connection connections[N_ACTORS];
    char *resume_lines[N_ACTORS]; /* From each actor's latest welcome. */
    MatchLog match_log;

    Disk disk;
    GQueue unsaved;           /* Of LoggedMatch. */
    GArray *changes;          /* To saved series: handed over, and not yet flushed. */
    GHashTable *saved_series; /* Id to SavedMatch. */
    gint64 could_save_since_ms;
    gboolean lacks_ids;
    GQueue lookups; /* Names that the hub has asked for. They are answered while the disk works. */
    gboolean is_crashing; /* What the hub reports is lost. */
    gboolean is_restoring;
    const Connection *last_sender; /* Of those that are traced. */
    gboolean is_draining;
    gboolean is_unhealthy;
    guint n_secrets;
    guint64
        n_effects; /* The hub's calls to its driver, and lines other than errors and challenges. */
    guint n_batched; /* Steps to come between which no timer fires and nothing is closed. */
};

/* simulation.c */
void simulation_init(Simulation *sim);
void simulation_clear(Simulation *sim);
gint64 simulation_now_ms(const Simulation *sim);
/* Replaces any connection that the actor has. A NULL dialect means the simulation's. */
Connection *simulation_connect(Simulation *sim, int actor, SessionKind kind, Dialect *dialect);
void simulation_write(Connection *connection, const char *bytes, size_t length);
void simulation_hang_up(Connection *connection);
void simulation_save_one(Simulation *sim);
/* Does all that needs no time to pass. */
void simulation_settle(Simulation *sim);
void simulation_wait(Simulation *sim, gint64 duration_ms);

/* restarts.c */
void restarts_init(Simulation *sim);
void restarts_save(void *sim, const SavedMatch *saved, SaveParts parts);
void restarts_flush(void *data);
/* Stops or crashes, and restores what was saved in a new hub. */
void simulation_restart(Simulation *sim, gboolean is_crash, gint64 wait_ms);

/* match_log.c */
extern const HubDriver match_log_driver;
void match_log_add_tally(Tally *sum, const Tally *tally);
LoggedMatch *match_log_find(const MatchLog *match_log, guint64 id);

/* output_checks.c */
void check_output(Connection *connection, const char *bytes, size_t length);

/* invariants.c */
guint64 hub_fingerprint(const Simulation *sim);
void check_invariants(const Simulation *sim);
void check_deadlines(const Simulation *sim);
void check_nothing_is_left(const Simulation *sim);
