/* Why a player's command changed nothing: the codes of the protocol's `error` lines. */
#pragma once

#include <glib.h>

#define REFUSAL_ERROR refusal_error_quark()
GQuark refusal_error_quark(void);

typedef enum {
    REFUSAL_BAD_NAME,
    REFUSAL_BAD_TOKEN,
    REFUSAL_UNKNOWN_COMMAND,
    REFUSAL_BAD_ARGUMENT,
    REFUSAL_UNKNOWN_GAME,
    REFUSAL_NO_MATCH,
    REFUSAL_BUSY,
    REFUSAL_NOT_YOUR_TURN,
    REFUSAL_ILLEGAL_MOVE,
    REFUSAL_STALE_MOVE,
    REFUSAL_LINE_TOO_LONG,
    REFUSAL_SERVER_FULL,
    REFUSAL_REPLACED,
    REFUSAL_UNAVAILABLE,
    REFUSAL_BANNED,
    REFUSAL_TLS_REQUIRED,
} Refusal;
#define N_REFUSALS (REFUSAL_TLS_REQUIRED + 1)

const char *refusal_name(Refusal refusal);
gboolean refusal_from_name(const char *name, Refusal *refusal);

/* Sets a REFUSAL_ERROR and returns FALSE. */
gboolean refuse(GError **error, Refusal refusal, const char *format, ...) G_GNUC_PRINTF(3, 4);
