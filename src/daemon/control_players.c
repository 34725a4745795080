/* The requests that change who is registered. */
#include "base/error.h"
#include "base/log.h"
#include "daemon/control_request.h"
#include "daemon/registration_request.h"

static void set_secrets(Server *server, const Registration *one, gboolean is_registered)
{
    gboolean has_code = is_registered && *one->lab_code_hash.text;
    hub_set_token_hash(server_hub(server), one->name, is_registered ? &one->token_hash : NULL);
    lab_codes_set(server_lab_codes(server), one->name, has_code ? &one->lab_code_hash : NULL);
}

static void apply_saved(Server *server, RegistrationChange change, const Registration *one)
{
    if (change == REGISTRATION_ADD) {
        log_event(LOG_KIND_INFO, "player-added", "registered the name %s", one->name);
    } else if (change == REGISTRATION_REMOVE) {
        set_secrets(server, one, FALSE);
        hub_kick(server_hub(server), one->name, "the operator ended this name's registration");
        log_event(LOG_KIND_INFO, "player-removed", "ended the registration of %s", one->name);
    } else if (change == REGISTRATION_REISSUE) {
        set_secrets(server, one, TRUE);
        hub_kick(server_hub(server), one->name, "this name has a new token and lab code");
        log_event(LOG_KIND_INFO, "player-reissued", "gave %s a new token and lab code", one->name);
    }
}

static void apply_outcome(const ControlRequest *request, gboolean is_saved)
{
    guint n_new = 0;
    for (guint i = 0; i < request->registrations->len; i++) {
        const Registration *one = &g_array_index(request->registrations, Registration, i);
        gboolean is_new = registration_is_new(request->change, one);
        n_new += is_new;
        if (is_saved)
            apply_saved(request->control->server, request->change, one);
        else if (is_new)
            set_secrets(request->control->server, one, FALSE);
    }
    if (is_saved && request->change == REGISTRATION_IMPORT)
        log_event(LOG_KIND_INFO, "class-imported", "imported a class list; new students: %u",
                  n_new);
}

static void on_stored(void *data, const GError *cause)
{
    ControlRequest *request = data;
    if (request->control)
        apply_outcome(request, cause == NULL);
    control_request_finish_write(request, cause);
}

gboolean control_change_registrations(ControlRequest *request, char **arguments, GError **error)
{
    Server *server = request->control->server;
    Hub *hub = server_hub(server);
    GArray *registrations = request->registrations =
        registration_request_read(arguments - 1, &request->change, error);
    if (!registrations)
        return FALSE;
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        if (!registration_request_check(request->change, one,
                                        hub_name_is_registered(hub, one->name), error))
            return FALSE;
    }
    if (!hub_is_healthy(hub))
        return fail(error, "the server cannot write to its database just now; see its log");

    /* This comes before the write, so that whoever was using a name cannot affect its new rating.
     */
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        if (!registration_is_new(request->change, one))
            continue;
        set_secrets(server, one, TRUE);
        hub_kick(hub, one->name, "this name is now registered, and needs its token");
    }
    request->is_saving = TRUE;
    store_change_registrations(server_store(server), request->change, registrations, on_stored,
                               request);
    return TRUE;
}
