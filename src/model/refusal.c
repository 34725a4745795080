#include "model/refusal.h"

#include <string.h>

G_DEFINE_QUARK(refusal_error, refusal_error)

static const char *const names[N_REFUSALS] = {
    [REFUSAL_BAD_NAME] = "bad-name",
    [REFUSAL_BAD_TOKEN] = "bad-token",
    [REFUSAL_UNKNOWN_COMMAND] = "unknown-command",
    [REFUSAL_BAD_ARGUMENT] = "bad-argument",
    [REFUSAL_UNKNOWN_GAME] = "unknown-game",
    [REFUSAL_NO_MATCH] = "no-match",
    [REFUSAL_BUSY] = "busy",
    [REFUSAL_NOT_YOUR_TURN] = "not-your-turn",
    [REFUSAL_ILLEGAL_MOVE] = "illegal-move",
    [REFUSAL_STALE_MOVE] = "stale-move",
    [REFUSAL_LINE_TOO_LONG] = "line-too-long",
    [REFUSAL_SERVER_FULL] = "server-full",
    [REFUSAL_REPLACED] = "replaced",
    [REFUSAL_UNAVAILABLE] = "unavailable",
    [REFUSAL_BANNED] = "banned",
    [REFUSAL_TLS_REQUIRED] = "tls-required",
};

const char *refusal_name(Refusal refusal)
{
    return names[refusal];
}

gboolean refusal_from_name(const char *name, Refusal *refusal)
{
    for (Refusal candidate = 0; candidate < N_REFUSALS; candidate++) {
        if (strcmp(name, names[candidate]) == 0) {
            *refusal = candidate;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean refuse(GError **error, Refusal refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(REFUSAL_ERROR, (int)refusal, format, arguments));
    va_end(arguments);
    return FALSE;
}
