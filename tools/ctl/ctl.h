/* noughtsctl's commands. Those that change anything ask the daemon, if there is one. */
#pragma once

#include "base/cli.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "store/reader.h"
#include "store/store.h"

/* The flags of tournament create. */
typedef struct {
    const GameRules *game;
    const char *format;
    guint64 n_rounds;
    guint64 matches;
    TimeControl clock;
    gint64 no_show_ms;
    gint64 pace_ms;
} TournamentFlags;

gboolean ctl_parse_format(const CliOption *option, const char *text, void *field, GError **error);

/* The command line. */
typedef struct {
    char *state_dir;
    gboolean json;
    char **arguments;  /* The words after the command's own. */
    gint64 timeout_ms; /* Of a drain; -1 for none. */
    gboolean cancel;
    char *id_column; /* These three are an import's, and each may be NULL. */
    char *display_column;
    char *encoding;
    GDateTime *since; /* Of grades; either may be NULL. */
    GDateTime *until;
    TournamentFlags tournament;
} Invocation;

gboolean ctl_status(const Invocation *invocation, GError **error);
gboolean ctl_kick(const Invocation *invocation, GError **error);
gboolean ctl_ban(const Invocation *invocation, GError **error);
gboolean ctl_unban(const Invocation *invocation, GError **error);
gboolean ctl_bans(const Invocation *invocation, GError **error);
gboolean ctl_drain(const Invocation *invocation, GError **error);
gboolean ctl_player_add(const Invocation *invocation, GError **error);
gboolean ctl_player_import(const Invocation *invocation, GError **error);
gboolean ctl_player_reissue(const Invocation *invocation, GError **error);
gboolean ctl_player_remove(const Invocation *invocation, GError **error);
gboolean ctl_player_list(const Invocation *invocation, GError **error);
gboolean ctl_grades(const Invocation *invocation, GError **error);
gboolean ctl_tournament_create(const Invocation *invocation, GError **error);
gboolean ctl_tournament_start(const Invocation *invocation, GError **error);
gboolean ctl_tournament_cancel(const Invocation *invocation, GError **error);
gboolean ctl_tournament_show(const Invocation *invocation, GError **error);
gboolean ctl_tournament_list(const Invocation *invocation, GError **error);
gboolean ctl_backup(const Invocation *invocation, GError **error);
gboolean ctl_restore(const Invocation *invocation, GError **error);
gboolean ctl_verify(const Invocation *invocation, GError **error);

/* The domain of the error when no daemon listens, so that a request was not sent. */
#define CTL_NO_DAEMON_ERROR ctl_no_daemon_error_quark()
GQuark ctl_no_daemon_error_quark(void);

/* The daemon's answer to a line of words. */
JsonObject *ctl_ask(const char *state_dir, const char *request, GError **error);

/* A change that is made in the store itself, since no daemon runs. It starts as all zero, and is
 * the data of offline_change_done(). Finishing closes the store, and says how the change went. */
typedef struct {
    gboolean is_answered;
    GError *error;
} OfflineChange;

void offline_change_done(void *data, const GError *cause);
gboolean offline_change_finish(OfflineChange *change, Store *store, const char *state_dir,
                               GError **error);

void ctl_json_put_totals(JsonWriter *json, const Totals *totals);
void ctl_print_totals(const Totals *totals);
void ctl_print_sent_away(const char *whom, long n_connections, long n_held_seats);
