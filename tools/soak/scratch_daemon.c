#include "tools/soak/scratch_daemon.h"

#include "base/error.h"
#include "tools/soak/transports.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>

#define ANY_PORT "127.0.0.1:0"

struct ScratchDaemon {
    SoakSettings *settings;
    char *directory;
    char *certificate;
    gboolean keeps_files;
    GSubprocess *process;
};

static void die_with_parent(void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Skips to the next line that names an address. */
static gboolean read_address(GDataInputStream *lines, Address *address)
{
    g_autoptr(GRegex) pattern = g_regex_new("127\\.0\\.0\\.1:\\d+", 0, 0, NULL);
    while (TRUE) {
        g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
        g_autoptr(GMatchInfo) found = NULL;
        if (!line)
            return FALSE;
        if (g_regex_match(pattern, line, 0, &found)) {
            g_autofree char *text = g_match_info_fetch(found, 0);
            return address_parse(text, 0, address, NULL);
        }
    }
}

/* noughtsd is installed in sbin, which is not on everyone's PATH, and built beside this program. */
static char *find_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(self ?: "");
    static const char *const places[] = {".", "../sbin"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(directory, places[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return g_strdup(name);
}

static gboolean spawn(ScratchDaemon *daemon, GError **error)
{
    SoakSettings *settings = daemon->settings;
    g_autofree char *program = g_strdup(settings->daemon_path) ?: find_program("noughtsd");
    g_autofree char *log = g_build_filename(daemon->directory, "log", NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_stderr_file_path(launcher, log);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    daemon->process = g_subprocess_launcher_spawn(
        launcher, error, program, "--state-dir", daemon->directory, "--listen", ANY_PORT, "--http",
        ANY_PORT, "--tls-cert", daemon->certificate, "--tls-key", daemon->certificate, NULL);
    if (!daemon->process)
        return FALSE;
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(daemon->process));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(lines), FALSE);
    if (read_address(lines, &settings->address) && read_address(lines, &settings->http))
        return TRUE;
    daemon->keeps_files = TRUE;
    return fail(error, "%s did not start; see %s", program, log);
}

static void kill_process(ScratchDaemon *daemon)
{
    g_autoptr(GSubprocess) process = g_steal_pointer(&daemon->process);
    if (!process)
        return;
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
}

ScratchDaemon *scratch_daemon_start(SoakSettings *settings, GError **error)
{
    g_autoptr(ScratchDaemon) daemon = g_new0(ScratchDaemon, 1);
    daemon->settings = settings;
    daemon->directory = g_dir_make_tmp("noughts-soak-XXXXXX", error);
    if (!daemon->directory)
        return NULL;
    settings->ca_path = daemon->certificate = g_build_filename(daemon->directory, "tls.pem", NULL);
    gboolean has_started =
        transport_write_certificate(daemon->certificate, error) && spawn(daemon, error);
    return has_started ? g_steal_pointer(&daemon) : NULL;
}

gboolean scratch_daemon_restart(ScratchDaemon *daemon, GError **error)
{
    kill_process(daemon);
    return spawn(daemon, error);
}

gboolean scratch_daemon_control(ScratchDaemon *daemon, const char **words, GError **error)
{
    g_autofree char *program = find_program("noughtsctl");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "--state-dir", daemon->directory, NULL);
    g_strv_builder_addv(builder, words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *complaint = NULL;
    int status = 0;
    return g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                        NULL, NULL, &complaint, &status, error) &&
           (status == 0 || fail(error, "%s failed: %s", program, g_strchomp(complaint)));
}

const char *scratch_daemon_keep_files(ScratchDaemon *daemon)
{
    daemon->keeps_files = TRUE;
    return daemon->directory;
}

static void remove_directory(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

void scratch_daemon_free(ScratchDaemon *daemon)
{
    kill_process(daemon);
    if (daemon->directory && !daemon->keeps_files)
        remove_directory(daemon->directory);
    g_free(daemon->directory);
    g_free(daemon->certificate);
    g_free(daemon);
}
