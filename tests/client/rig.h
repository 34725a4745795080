/* A client's protocol against a host that the test plays, on a clock that the test moves. Each call
 * returns what the client then did, as words with "; " between: "> ping\n; TURN; CLOSED lost". */
#pragma once

#include "client/protocol.h"

#define RIG_RECONNECT_MS 30000

typedef struct {
    Timers *clock;
    ClientProtocol *protocol;
    GString *actions;
    GString *trace;
    char *text;       /* Of the latest event that had one. */
    gboolean is_down; /* Connecting fails. */
    int n_connects;
} Rig;

/* Without a dialect, at the full level. Its name is ann. Nothing happens until the next call. */
Rig *rig_new(const char *dialect_or_json, const char *token);
/* At the full level, with renews_series. */
Rig *rig_new_renewing(void);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

const char *rig_receive(Rig *rig, const char *bytes);
const char *rig_receive_byte_by_byte(Rig *rig, const char *bytes);
const char *rig_ask(Rig *rig, ClientRequestKind kind);
const char *rig_move(Rig *rig, const char *move_name);
const char *rig_disconnect(Rig *rig);
const char *rig_wait(Rig *rig, gint64 duration_ms);
