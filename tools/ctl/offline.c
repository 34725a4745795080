#include "tools/ctl/offline.h"

#include "base/error.h"
#include "daemon/control_socket.h"
#include "store/store.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean is_own_and_empty(const char *path)
{
    struct stat status;
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    return directory && !g_dir_read_name(directory) && stat(path, &status) == 0 &&
           status.st_uid == geteuid();
}

static void note_registered(void *registered, const char *name, const SecretHash *token_hash)
{
    g_hash_table_add(registered, g_strdup(name));
}

static gboolean check_names(Store *store, char **names, gboolean is_adding, GError **error)
{
    g_autoptr(GHashTable) registered = g_hash_table_new_full(name_hash, name_equal, g_free, NULL);
    if (!store_each_registered(store, note_registered, registered, error))
        return FALSE;
    while (*names && control_check_change(*names, g_hash_table_contains(registered, *names),
                                          is_adding, error))
        names++;
    return !*names;
}

static void on_stored(void *data, const GError *cause)
{
    GError **outcome = data;
    g_clear_error(outcome);
    if (cause)
        fail(outcome, CONTROL_UNSAVED_FORMAT, cause->message);
}

gboolean offline_set_registered(const char *state_dir, char **names, const SecretHash *token_hashes,
                                GError **error)
{
    if (!store_exists(state_dir) && !(token_hashes && is_own_and_empty(state_dir)))
        return fail(error,
                    "noughtsd is not running with the state directory %s, which has no database; "
                    "start it once, or name its directory with --state-dir",
                    state_dir);
    Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, error);
    if (!store)
        return FALSE;
    GError *outcome = NULL;
    if (check_names(store, names, token_hashes != NULL, &outcome)) {
        fail(&outcome, "the disk does not answer; the change may or may not take effect");
        store_set_registered(store, (const char *const *)names, token_hashes, on_stored, &outcome);
    }
    store_close(store, LIMIT_CONTROL_ANSWER_MS, NULL);
    if (outcome) {
        g_propagate_error(error, outcome);
        return FALSE;
    }
    fprintf(stderr, "noughtsctl: noughtsd is not running; this holds once it starts with %s\n",
            state_dir);
    return TRUE;
}
