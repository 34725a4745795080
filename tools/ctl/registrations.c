#include "tools/ctl/registrations.h"

#include "base/csv_table.h"
#include "base/error.h"
#include "daemon/control_socket.h"
#include "daemon/registration_request.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Secret token;
    LabCode lab_code;
} IssuedSecrets;

/* Where the directory may not be read, opening the database says so. */
Reader *ctl_open_reader_if_any(const char *state_dir, GError **error)
{
    gboolean is_forbidden = access(state_dir, X_OK) != 0 && errno == EACCES;
    return is_forbidden || store_exists(state_dir) ? reader_open(state_dir, error) : NULL;
}

static gboolean is_own_and_empty(const char *path)
{
    struct stat status;
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    return directory && !g_dir_read_name(directory) && stat(path, &status) == 0 &&
           status.st_uid == geteuid();
}

static gboolean check_names(Store *store, RegistrationChange change, const GArray *registrations,
                            GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(store, error);
    for (guint i = 0; i < registrations->len && !*error; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        g_autofree PlayerRecord *player = reader_player(reader, one->name, error);
        if (!*error)
            registration_request_check(change, one, player && player->registered, error);
    }
    return !*error;
}

/* The directory must hold a database, or be empty and the user's own: anywhere else, a slip would
 * give tokens that no daemon ever sees. */
static gboolean change_offline(const char *state_dir, RegistrationChange change,
                               GArray *registrations, GError **error)
{
    gboolean may_create = change == REGISTRATION_ADD || change == REGISTRATION_IMPORT;
    if (!store_exists(state_dir) && !(may_create && is_own_and_empty(state_dir)))
        return fail(error,
                    "noughtsd is not running with the state directory %s, which has no database; "
                    "start it once, or name its directory with --state-dir",
                    state_dir);
    Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, error);
    if (!store)
        return FALSE;
    if (!check_names(store, change, registrations, error)) {
        store_close(store, LIMIT_CONTROL_ANSWER_MS, NULL);
        return FALSE;
    }
    OfflineChange offline = {0};
    store_change_registrations(store, change, registrations, offline_change_done, &offline);
    return offline_change_finish(&offline, store, state_dir, error);
}

gboolean ctl_change_registrations(const char *state_dir, RegistrationChange change,
                                  GArray *registrations, GError **error)
{
    g_autofree char *request = registration_request_write(change, registrations);
    g_autoptr(GError) cause = NULL;
    g_autoptr(JsonObject) answer = ctl_ask(state_dir, request, &cause);
    if (g_error_matches(cause, CTL_NO_DAEMON_ERROR, 0))
        return change_offline(state_dir, change, registrations, error);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return answer != NULL;
}

/* `player add` prints only the name and the token, and no headings. */
static void print_secrets(const Invocation *invocation, RegistrationChange change,
                          const GArray *registrations, const IssuedSecrets *secrets, guint n_issued)
{
    static const char *const headings[] = {"id", "display", "name", "token", "lab_code", NULL};
    gboolean is_short = change == REGISTRATION_ADD;
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, change == REGISTRATION_IMPORT ? "students" : "players");
    if (!invocation->json && !is_short)
        csv_print_row(headings);
    for (guint i = 0; i < n_issued; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        const char *cells[] = {one->id ?: "",
                               one->display ?: "",
                               one->name,
                               secrets[i].token.text,
                               is_short ? NULL : secrets[i].lab_code.text,
                               NULL};
        size_t first = is_short ? 2 : 0;
        if (!invocation->json) {
            csv_print_row(cells + first);
            continue;
        }
        json_open_object(json, NULL);
        for (size_t j = first; cells[j]; j++)
            json_put_text(json, headings[j], cells[j]);
        json_close(json);
    }
    json_close(json);
    if (invocation->json)
        json_print(json);
}

/* A network disk or a quota may refuse the bytes only when they are synced. */
static gboolean is_output_safe(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) &&
           (fsync(STDOUT_FILENO) == 0 || errno == EINVAL || errno == EROFS);
}

static gboolean take_back(const char *state_dir, RegistrationChange change,
                          const GArray *registrations, guint n_issued, GError **error)
{
    const char *cause = g_strerror(errno);
    if (change == REGISTRATION_REISSUE)
        return fail(error, "the new secrets could not be written (%s); reissue them again", cause);
    g_autoptr(GArray) names = registrations_new();
    for (guint i = 0; i < n_issued; i++) {
        Registration one = {0};
        g_strlcpy(one.name, g_array_index(registrations, Registration, i).name, sizeof one.name);
        g_array_append_val(names, one);
    }
    g_autoptr(GError) failure = NULL;
    if (n_issued > 0)
        ctl_change_registrations(state_dir, REGISTRATION_REMOVE, names, &failure);
    if (!failure)
        return fail(error,
                    "the secrets could not be written (%s), so nobody was registered; run this "
                    "again once they can be",
                    cause);
    return fail(error,
                "the names are registered, but their secrets could not be written (%s), and the "
                "names could not be taken back (%s); give them new ones with player reissue",
                cause, failure->message);
}

gboolean ctl_issue_secrets(const Invocation *invocation, RegistrationChange change,
                           GArray *registrations, guint n_issued, GError **error)
{
    /* Else the database or the socket would take its place, and be sent the secrets. */
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0)
        return fail(error, "standard output is closed, so the secrets could not be written");
    g_autofree IssuedSecrets *secrets = g_new(IssuedSecrets, n_issued);
    for (guint i = 0; i < n_issued; i++) {
        Registration *one = &g_array_index(registrations, Registration, i);
        secrets[i] = (IssuedSecrets){.token = secret_new(), .lab_code = lab_code_new()};
        one->token_hash = secret_hash(secrets[i].token.text);
        if (change != REGISTRATION_ADD)
            one->lab_code_hash = lab_code_hash(&secrets[i].lab_code);
    }

    /* From here on, ending early would lose secrets that are in force. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (registrations->len > 0 &&
        !ctl_change_registrations(invocation->state_dir, change, registrations, error))
        return FALSE;
    print_secrets(invocation, change, registrations, secrets, n_issued);
    return is_output_safe() ||
           take_back(invocation->state_dir, change, registrations, n_issued, error);
}
