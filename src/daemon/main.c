/* noughtsd: a server, with its signals, its control socket and its notifications to systemd. */
#include "base/log.h"
#include "daemon/control.h"
#include "daemon/log_writer.h"
#include "daemon/ports.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

/* Often enough that one late turn of the loop is not taken for a hang. */
#define FEEDS_PER_WATCHDOG_PERIOD 3
#define UPGRADE_REPORT_INTERVAL_US (2 * G_USEC_PER_SEC)
/* Generous, because nothing is reported while SQLite syncs the upgraded file. */
#define START_EXTENSION_US ((gint64)600 * G_USEC_PER_SEC)

typedef struct {
    const CliArguments *flags;
    const DaemonSettings *started_with;
    DaemonSettings *reloaded; /* NULL before the first reload. */
    Server *server;
    gboolean is_stopping;
} Daemon;

static void notify(const Daemon *daemon, const char *state)
{
    sd_notifyf(FALSE, "%s\nSTATUS=connections: %u, live matches: %u", state,
               server_metrics(daemon->server)->connections,
               hub_count_live_matches(server_hub(daemon->server)));
}

/* On the game loop, so that systemd notices when that hangs. */
static gboolean feed_watchdog(gpointer data)
{
    const Daemon *daemon = data;
    if (!daemon->is_stopping)
        notify(daemon, "WATCHDOG=1");
    return G_SOURCE_CONTINUE;
}

static void stop(Daemon *daemon, const char *why)
{
    if (!daemon->is_stopping)
        log_event(LOG_KIND_INFO, "stopping", "stopping: %s", why);
    daemon->is_stopping = TRUE;
}

static gboolean on_stop_signal(gpointer daemon)
{
    stop(daemon, "asked to by a signal");
    return G_SOURCE_CONTINUE;
}

static void warn_of_connection_limit(const Daemon *daemon, const DaemonSettings *settings)
{
    guint in_force = server_max_connections(daemon->server);
    if (in_force < settings->server.max_connections)
        log_event(LOG_KIND_WARNING, "descriptors-short",
                  "max-connections is cut to %u by the limit on open files; raise that with "
                  "ulimit -n or LimitNOFILE=",
                  in_force);
}

static const DaemonSettings *settings_in_force(const Daemon *daemon)
{
    return daemon->reloaded ? daemon->reloaded : daemon->started_with;
}

static gboolean check_certificate_dates(const DaemonSettings *settings, GError **error)
{
    const TlsCertificate *certificate = settings->server.certificate;
    return !certificate || tls_certificate_check_dates(certificate, error);
}

/* It is no reason to stop, since those who play without TLS are not affected. */
static void warn_of_certificate_dates(const DaemonSettings *settings)
{
    g_autoptr(GError) error = NULL;
    if (!check_certificate_dates(settings, &error))
        log_event(LOG_KIND_WARNING, "certificate-out-of-date",
                  "%s, so clients will refuse it; renew it and reload", error->message);
}

static void apply_settings(Daemon *daemon, DaemonSettings *settings)
{
    const DaemonSettings *old = settings_in_force(daemon);
    g_autofree char *changed = settings_list_changes(old, settings, SCOPE_RELOAD);
    g_autofree char *pending = settings_list_changes(daemon->started_with, settings, SCOPE_RESTART);
    ServerSettings for_server = settings_for_server(settings);
    server_configure(daemon->server, &for_server);
    g_clear_pointer(&daemon->reloaded, settings_free);
    daemon->reloaded = settings;

    warn_of_connection_limit(daemon, settings);
    warn_of_certificate_dates(settings);
    if (*pending)
        log_event(LOG_KIND_WARNING, "restart-needed", "these changes need a restart: %s", pending);
    log_event(LOG_KIND_INFO, "reloaded", "reloaded the settings%s%s", *changed ? "; changed: " : "",
              changed);
}

static gboolean on_reload_signal(gpointer data)
{
    Daemon *daemon = data;
    if (daemon->is_stopping)
        return G_SOURCE_CONTINUE;
    sd_notifyf(FALSE, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT, g_get_monotonic_time());
    g_autoptr(GError) error = NULL;
    DaemonSettings *settings = settings_load(daemon->started_with->config, daemon->flags, &error);
    if (settings && check_certificate_dates(settings_in_force(daemon), NULL) &&
        !check_certificate_dates(settings, &error))
        g_clear_pointer(&settings, settings_free);
    if (settings)
        apply_settings(daemon, settings);
    else
        log_event(LOG_KIND_ERROR, "reload-failed", "keeping the old settings: %s", error->message);
    notify(daemon, "READY=1");
    return G_SOURCE_CONTINUE;
}

static void on_drained(void *data)
{
    Daemon *daemon = data;
    stop(daemon,
         hub_count_open_matches(server_hub(daemon->server)) ? "the drain's time is up" : "drained");
}

static gboolean serve(Daemon *daemon, GArray *ports, GError **error)
{
    if (!ports_hand_over(ports, daemon->server, error))
        return FALSE;
    ControlServer *control =
        control_open(daemon->started_with->state_dir, daemon->server, on_drained, daemon, error);
    if (!control)
        return FALSE;
    warn_of_connection_limit(daemon, daemon->started_with);
    warn_of_certificate_dates(daemon->started_with);
    printf("keeping results in %s\n", daemon->started_with->state_dir);
    if (daemon->started_with->tls_cert)
        printf("offering players TLS, at tls:// addresses, with the certificate %s\n",
               daemon->started_with->tls_cert);
    ports_announce(ports);
    notify(daemon, "READY=1");
    while (!daemon->is_stopping)
        g_main_context_iteration(NULL, TRUE);
    notify(daemon, "STOPPING=1");
    control_close(control);
    return TRUE;
}

/* They stay until the process ends: taking one away would give a second signal its default
 * action, and cut the last save short. */
static void watch_signals(Daemon *daemon)
{
    g_unix_signal_add(SIGTERM, on_stop_signal, daemon);
    g_unix_signal_add(SIGINT, on_stop_signal, daemon);
    g_unix_signal_add(SIGHUP, on_reload_signal, daemon);
}

static void start_watchdog(Daemon *daemon)
{
    uint64_t period_us = 0;
    if (sd_watchdog_enabled(FALSE, &period_us) > 0)
        g_timeout_add(CLAMP(period_us / 1000 / FEEDS_PER_WATCHDOG_PERIOD, 1, G_MAXINT),
                      feed_watchdog, daemon);
}

typedef struct {
    const char *state_dir;
    gint64 next_report_us;
} UpgradeLog;

static void report_upgrade(void *data, guint percent)
{
    UpgradeLog *log = data;
    gint64 now_us = g_get_monotonic_time();
    if (percent < 100 && now_us < log->next_report_us)
        return;
    log->next_report_us = now_us + UPGRADE_REPORT_INTERVAL_US;
    sd_notifyf(FALSE,
               "EXTEND_TIMEOUT_USEC=%" G_GINT64_FORMAT "\nSTATUS=upgrading the database: %u%%",
               START_EXTENSION_US, percent);
    if (percent < 100)
        log_event(LOG_KIND_INFO, "upgrading", "upgrading the database in %s: %u%%", log->state_dir,
                  percent);
    else
        log_event(LOG_KIND_INFO, "upgraded",
                  "upgraded the database in %s; older releases cannot open it", log->state_dir);
}

/* Serves until a signal or a drain. A reload reads the config file again; `flags` still win. */
static gboolean daemon_run(const DaemonSettings *settings, const CliArguments *flags,
                           GError **error)
{
    Daemon daemon = {.flags = flags, .started_with = settings};
    /* Before the state is touched: a busy port then leaves no trace. */
    g_autoptr(GArray) ports = ports_open(settings, error);
    if (!ports)
        return FALSE;
    /* A limit on file size then fails the write, like a full disk, instead of killing us. */
    signal(SIGXFSZ, SIG_IGN);
    /* Before signals are caught, so that SIGTERM ends a long upgrade at once. */
    UpgradeLog log = {.state_dir = settings->state_dir};
    if (!store_upgrade(settings->state_dir, report_upgrade, &log, error))
        return FALSE;
    watch_signals(&daemon);
    ServerSettings for_server = settings_for_server(settings);
    daemon.server = server_new(&for_server, settings->state_dir, error);
    if (!daemon.server)
        return FALSE;
    start_watchdog(&daemon);

    gboolean served = serve(&daemon, ports, error);
    daemon.is_stopping = TRUE;
    gboolean closed = server_close(daemon.server, served ? error : NULL);
    g_clear_pointer(&daemon.reloaded, settings_free);
    return served && closed;
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) options = settings_list_options();
    const CliProgram program = {
        .name = "noughtsd",
        .summary = "The Noughts game server. It hosts matches between people, bots and the\n"
                   "tic-tac-toe clients that students write (lab clients), and saves the results.",
        .epilogue =
            "ADDR is HOST, HOST:PORT, [V6]:PORT, or :PORT for every interface; port 0 picks one.\n"
            "D is a duration, such as 250ms, 30s or 5m. See noughtsd(8) and noughtsd.conf(5).",
        .options = (const CliOption *)options->data,
    };
    g_autoptr(DaemonSettings) given = settings_new();
    g_autoptr(CliArguments) flags = cli_parse(&program, argc, argv, given);

    g_autoptr(GError) error = NULL;
    g_autoptr(DaemonSettings) settings = settings_load(given->config, flags, &error);
    if (!settings)
        return cli_failure(&program, "%s", error->message);
    if (settings->check_config) {
        g_autofree char *text = settings_describe(settings);
        fputs(text, stdout);
        return cli_finish_output(&program, EXIT_SUCCESS);
    }

    LogWriter *log = log_writer_start();
    if (!daemon_run(settings, flags, &error))
        log_event(LOG_KIND_ERROR, "failed", "%s", error->message);
    log_writer_finish(log);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
