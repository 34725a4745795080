/* One request from noughtsctl. control.c reads it and answers, and control_request.c carries it
 * out. */
#pragma once

#include "base/json_writer.h"
#include "daemon/control.h"
#include "net/connection.h"
#include "net/listener.h"
#include "store/registrations.h"

struct ControlServer {
    Server *server;
    ServerDrainedFunc drained;
    void *drained_data;
    Timer drain_limit;
    gint64 started_us;
    char *state_dir;
    Reactor *reactor;
    Listener *listener;
    GQueue requests;
};

/* Lives until its connection has gone and the store has answered. */
typedef struct {
    ControlServer *control; /* NULL once that has closed. */
    Connection *connection; /* NULL once it has gone. */
    Timer timeout;
    GString *line;
    JsonWriter *answer; /* An open object. */

    /* Of a change that the store is writing. */
    RegistrationChange change;
    GArray *registrations;
    char *ban_target;
    gboolean is_saving;
} ControlRequest;

/* Carries out the line, and calls control_request_finish() now or once the store has answered. */
void control_request_run(ControlRequest *request);

/* Sends the answer, or the error if there is one. May free the request. */
void control_request_finish(ControlRequest *request, const GError *error);
/* The same, for a change of names or bans. The cause is why the store refused it, or NULL. */
void control_request_finish_write(ControlRequest *request, const GError *cause);

/* control_players.c. The arguments follow the request's first word in one array. */
gboolean control_change_registrations(ControlRequest *request, char **arguments, GError **error);

/* control_bans.c */
gboolean control_run_kick(ControlRequest *request, char **arguments, GError **error);
gboolean control_run_ban(ControlRequest *request, char **arguments, GError **error);
gboolean control_run_unban(ControlRequest *request, char **arguments, GError **error);

/* control_tournaments.c */
gboolean control_create_tournament(ControlRequest *request, char **arguments, GError **error);
gboolean control_start_tournament(ControlRequest *request, char **arguments, GError **error);
gboolean control_cancel_tournament(ControlRequest *request, char **arguments, GError **error);
