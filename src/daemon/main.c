/* noughtsd: reads the settings, starts the log and runs the daemon. */
#include "base/log.h"
#include "daemon/daemon.h"
#include "daemon/log_writer.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    g_autoptr(GArray) options = settings_list_options();
    const CliProgram program = {
        .name = "noughtsd",
        .summary =
            "Hosts turn-based games for people, bots and lab programs, and keeps the results.",
        .epilogue =
            "ADDR is HOST, HOST:PORT, [V6]:PORT, or :PORT for every interface; port 0 picks one.\n"
            "D is a duration: 250ms, 30s, 5m. See noughtsd(8) and noughtsd.conf(5).",
        .options = (const CliOption *)options->data,
    };
    g_autoptr(DaemonSettings) given = settings_new();
    g_autoptr(CliArguments) flags = cli_parse(&program, argc, argv, given);

    g_autoptr(GError) error = NULL;
    g_autoptr(DaemonSettings) merged =
        given->config ? settings_load(given->config, flags, &error) : NULL;
    if (error)
        return cli_failure(&program, "%s", error->message);
    const DaemonSettings *settings = merged ? merged : given;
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
