/* The requests that send players away: kick, ban and unban. */
#include "base/error.h"
#include "base/log.h"
#include "daemon/control_request.h"
#include "daemon/control_socket.h"
#include "store/bans.h"

gboolean control_run_kick(ControlRequest *request, char **arguments, GError **error)
{
    const char *name = arguments[0];
    if (!control_check_name(name, error))
        return FALSE;
    Hub *hub = server_hub(request->control->server);
    guint n_held = hub_count_held_seats(hub, NULL);
    guint n_closed = hub_kick(hub, name, "the operator closed this connection");
    guint n_freed = n_held - hub_count_held_seats(hub, NULL);
    if (n_closed + n_freed == 0)
        return fail(
            error,
            "nobody is connected as %s, and no match is waiting for that player to come back",
            name);
    log_event(LOG_KIND_INFO, "kicked", "the operator closed the connections of %s", name);
    json_put_text(request->answer, "name", name);
    json_put_int(request->answer, "connections", n_closed);
    json_put_int(request->answer, "held_seats", n_freed);
    return TRUE;
}

static void on_banned(void *data, const GError *cause)
{
    ControlRequest *request = data;
    if (request->control && !cause) {
        Server *server = request->control->server;
        guint n_held = hub_count_held_seats(server_hub(server), NULL);
        json_put_int(request->answer, "connections", server_ban(server, request->ban_target));
        json_put_int(request->answer, "held_seats",
                     n_held - hub_count_held_seats(server_hub(server), NULL));
        log_event(LOG_KIND_INFO, "banned", "the operator banned %s", request->ban_target);
    }
    control_request_finish_write(request, cause);
}

static void on_unbanned(void *data, const GError *cause)
{
    ControlRequest *request = data;
    if (request->control && !cause) {
        server_unban(request->control->server, request->ban_target);
        log_event(LOG_KIND_INFO, "unbanned", "lifted the ban of %s", request->ban_target);
    }
    control_request_finish_write(request, cause);
}

static gboolean save(ControlRequest *request, const char *text, gboolean is_banned, GError **error)
{
    char *target = ban_target_parse(text, error);
    if (!target)
        return FALSE;
    request->ban_target = target;
    request->is_saving = TRUE;
    store_set_banned(server_store(request->control->server), target, is_banned,
                     is_banned ? on_banned : on_unbanned, request);
    return TRUE;
}

gboolean control_run_ban(ControlRequest *request, char **arguments, GError **error)
{
    return save(request, arguments[0], TRUE, error);
}

gboolean control_run_unban(ControlRequest *request, char **arguments, GError **error)
{
    return save(request, arguments[0], FALSE, error);
}
