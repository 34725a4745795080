/* A hub and its sessions with no sockets, disk or threads around them. */
#pragma once

#include "proto/lab/notices.h"
#include "proto/session.h"

typedef enum {
    DISK_WORKS,
    DISK_HANGS,
    DISK_FAILS,
} Disk;

typedef struct {
    Timers *timers;
    Hub *hub;
    SessionSettings session_settings;
    LabNotices notices;
    GHashTable *callers; /* By label. */
    Disk disk;
    GQueue unsaved;    /* Of Match. */
    GPtrArray *stored; /* Of Match. */
    GQueue searches;   /* Of Match. */
    GQueue lookups;    /* Names that the hub has asked for. */
    gboolean do_lookups_hang;
    GString *log;
    guint64 last_match_id;
    guint last_secret; /* Resume codes are r1, r2 and so on. */
} Rig;

typedef struct {
    Rig *rig;
    Session *session; /* NULL once it is closed. */
    GString *output;  /* Sent to it, and not yet read. */
    GString *backlog; /* Written by it while the session is paused. */
    gboolean is_paused;
    gboolean is_closing;
} Caller;

Rig *rig_new(void);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* A NULL dialect means the rig's own. */
Caller *rig_connect(Rig *rig, const char *label, SessionKind kind, Dialect *dialect);
void rig_write(Caller *caller, const char *bytes, size_t length);
void rig_hang_up(Caller *caller);

/* Does all that needs no time to pass: timers, saving, closing. */
void rig_settle(Rig *rig);
void rig_wait(Rig *rig, gint64 duration_ms);

/* Closes every connection, and replaces the hub with one that restores the matches being played.
 * Returns whether all could be. */
gboolean rig_restart(Rig *rig, gint64 wait_ms);

/* Answers the oldest search. FALSE if there is none, or the move is not legal there. */
gboolean rig_finish_search(Rig *rig, const char *move_name, gboolean is_hurried);
