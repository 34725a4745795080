/* A hub and its sessions, with a clock, a disk and connections that an input controls.
 *
 * world.c drives them. ledger.c follows what the hub tells its driver, wire.c what it tells its
 * players, and audit.c holds those two accounts against the hub itself. */
#pragma once

#include "proto/session.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/steps.h"

typedef struct World World;

/* One match, as the driver has heard of it. */
typedef struct {
    Match match; /* Without its detail. */
    Naive naive;
    gint64 deadline_ms; /* As the mover was told it, or TIME_NEVER. */
    gboolean is_searching;
    gboolean is_recorded;
} Entry;

typedef struct {
    GPtrArray *entries; /* Of Entry, by id from 1. */
    guint n_open;
    Tally matches; /* From the first seat's side, as matches end. */
    Tally series;  /* The same, as series end. */
} Ledger;

typedef enum {
    SPEECH_UNKNOWN,
    SPEECH_FULL,
    SPEECH_LAB,
} Speech;

typedef struct {
    World *world;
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
    Speech speech;
    Entry *entry; /* From `start` until `over`. */
    Seat seat;
    int n_moves;
    gboolean has_turn;
} Connection;

typedef enum {
    DISK_WORKS,
    DISK_HANGS,
    DISK_FAILS,
} Disk;

struct World {
    Timers *timers;
    Hub *hub;
    SessionSettings settings;
    Connection connections[N_ACTORS];
    char *resume_lines[N_ACTORS]; /* From each actor's latest welcome. */
    Ledger ledger;

    Disk disk;
    GQueue unsaved; /* Of Entry. */
    gboolean lacks_ids;
    GQueue lookups; /* Names that the hub has asked for. They are answered while the disk works. */
    gboolean is_crashing; /* What the hub reports is lost. */
    gboolean is_restoring;
    const Connection *last_speaker; /* Of those that are traced. */
    gboolean is_draining;
    gboolean is_unhealthy;
    guint n_secrets;
    guint64
        n_effects;  /* The hub's calls to its driver, and lines other than errors and challenges. */
    guint n_rushed; /* Steps to come between which no timer fires and nothing is closed. */
};

/* world.c */
void world_init(World *world);
void world_clear(World *world);
gint64 world_now_ms(const World *world);
/* Replaces any connection that the actor has. A NULL dialect means the world's. */
Connection *world_connect(World *world, int actor, SessionKind kind, Dialect *dialect);
void world_write(Connection *connection, const char *bytes, size_t length);
void world_hang_up(Connection *connection);
void world_save_one(World *world);
/* Crashes, and restores the matches being played in a new hub. */
void world_restart(World *world, gint64 wait_ms);
/* Does all that needs no time to pass. */
void world_settle(World *world);
void world_wait(World *world, gint64 duration_ms);

/* ledger.c */
extern const HubDriver ledger_driver;
Entry *ledger_find(const Ledger *ledger, guint64 id);

/* wire.c */
void wire_hear(Connection *connection, const char *bytes, size_t length);

/* audit.c */
guint64 audit_fingerprint(const World *world);
void audit_step(const World *world);
void audit_deadlines(const World *world);
void audit_end(const World *world);
