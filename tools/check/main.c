/* noughts-check: plays the other side of the lab's protocol, and says what is wrong. */
#include "base/cli.h"
#include "base/error.h"
#include "base/name.h"
#include "net/socket.h"
#include "tools/check/between.h"
#include "tools/check/probes.h"
#include "tools/check/series_test.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Checker checker;
    BetweenOptions between;
    char *dialect;
    char *save_dialect;
    gboolean glued;
    gboolean disconnect;
    gboolean json;
    gboolean strict;
} CheckerSettings;

static void settings_clear(CheckerSettings *settings)
{
    g_clear_pointer(&settings->checker.dialect, dialect_unref);
    g_free(settings->dialect);
    g_free(settings->save_dialect);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckerSettings, settings_clear)

static const CliOption options[] = {
    {.name = "listen",
     .value_name = "ADDR",
     .help = "Where to wait for the client (default: 127.0.0.1:7333)",
     .offset = offsetof(CheckerSettings, checker.address),
     .parse = cli_address},
    {.name = "dialect",
     .value_name = "DIALECT",
     .help = "How your program writes its moves (default: digits1 for a host, auto for a client)",
     .offset = offsetof(CheckerSettings, dialect),
     .parse = cli_text},
    LIST_DIALECTS_OPTION,
    {.name = "host-name",
     .value_name = "NAME",
     .help = "What the host calls itself (default: player1)",
     .offset = offsetof(CheckerSettings, checker.host_name),
     .parse = cli_host_name},
    {.name = "save-dialect",
     .value_name = "FILE",
     .help = "Work out how your program writes its messages, and save that for --dialect",
     .offset = offsetof(CheckerSettings, save_dialect),
     .parse = cli_text},
    {.name = "glued",
     .help = "At the end, test whether your host copes with two messages that arrive together",
     .offset = offsetof(CheckerSettings, glued),
     .parse = cli_switch},
    {.name = "disconnect",
     .help = "At the end, test whether your program copes when its opponent leaves mid-match",
     .offset = offsetof(CheckerSettings, disconnect),
     .parse = cli_switch},
    {.name = "timeout",
     .value_name = "D",
     .help = "How long to wait for each message (default: 2m)",
     .offset = offsetof(CheckerSettings, checker.timeout_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "silence",
     .value_name = "D",
     .help = "How long to make sure that your program sends nothing extra (default: 500ms to 5s)",
     .offset = offsetof(CheckerSettings, checker.silence_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "strict",
     .help = "Also fail if there is a warning, or if the test ends early",
     .offset = offsetof(CheckerSettings, strict),
     .parse = cli_switch},
    {.name = "json",
     .help = "Print the findings as one JSON object",
     .offset = offsetof(CheckerSettings, json),
     .parse = cli_switch},
    {.name = "trace",
     .help = "Show every message sent and received",
     .offset = offsetof(CheckerSettings, checker.trace),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "noughts-check",
    .usage = "COMMAND",
    .summary = "Tests a student's tic-tac-toe program by playing against it.\n"
               "The host is the program that waits for a connection; the client connects to it.\n\n"
               "Commands:\n"
               "  host ADDR     Test your host, which is waiting at this address\n"
               "  client        Test your client, which you connect to the --listen address\n"
               "  between ADDR  Pass messages between your client and your host, which is at\n"
               "                this address, and say which of them first breaks a rule",
    .epilogue =
        "The checker tells you when and where to click. It exits with 1 if a check fails.\n"
        "D is a duration, such as 250ms, 30s or 5m. See noughts-check(1) and noughts-dialect(5).",
    .options = options,
    .max_words = 2,
};

static gboolean read_host_command(const CliArguments *arguments, Checker *checker, GError **error)
{
    checker->own_side = SIDE_CLIENT;
    if (cli_was_given(arguments, "listen") || cli_was_given(arguments, "save-dialect"))
        return fail(error, "--listen and --save-dialect are for testing a client");
    if (checker->dialect->is_auto)
        return fail(error, "the checker moves first, so it cannot work out how your host writes "
                           "moves. Name a dialect, such as digits1 for cells 1 to 9");
    if (!arguments->words[1])
        return fail(error, "give the host's address, such as 127.0.0.1:7333");
    return address_parse(arguments->words[1], DEFAULT_GAME_PORT, &checker->address, error);
}

static gboolean read_client_command(const CliArguments *arguments, Checker *checker, GError **error)
{
    checker->own_side = SIDE_HOST;
    if (arguments->words[1])
        return fail(error, "a client connects to the checker: give the address with --listen");
    if (checker->ending == ENDING_GLUED)
        return fail(error, "--glued is for testing a host");
    if (cli_was_given(arguments, "save-dialect") && checker->ending == ENDING_DISCONNECT)
        return fail(error, "--save-dialect runs no checks, so it takes no --disconnect");
    if (cli_was_given(arguments, "save-dialect") && checker->dialect->host_moves_first)
        return fail(error, "--save-dialect needs a client that moves first");
    return TRUE;
}

static gboolean read_between_command(const CliArguments *arguments, CheckerSettings *settings,
                                     GError **error)
{
    Checker *checker = &settings->checker;
    checker->own_side = SIDE_HOST;
    checker->report->is_between = TRUE;
    settings->between =
        (BetweenOptions){.host_name = *checker->host_name ? checker->host_name : HOUSE_NAME,
                         .save_path = settings->save_dialect,
                         .has_timeout = cli_was_given(arguments, "timeout")};
    if (checker->ending != ENDING_QUIT)
        return fail(
            error,
            "between only passes messages on, so it cannot be used with --glued or --disconnect");
    if (!arguments->words[1])
        return fail(error, "give the host's address, as in: between 127.0.0.1:5000 --listen "
                           "127.0.0.1:5001");
    return address_parse(arguments->words[1], DEFAULT_GAME_PORT, &settings->between.host, error);
}

static gboolean read_command(const CliArguments *arguments, CheckerSettings *settings,
                             Checker *checker, GError **error)
{
    const char *command = arguments->words[0];
    gboolean tests_host = g_strcmp0(command, "host") == 0;
    checker->dialect = dialect_load(settings->dialect ?: (tests_host ? "digits1" : "auto"), error);
    if (!checker->dialect) {
        g_prefix_error(error, "--dialect: ");
        return FALSE;
    }
    if (settings->glued && settings->disconnect)
        return fail(error, "--glued and --disconnect each end the series: give one at a time");
    if (settings->glued || settings->disconnect)
        checker->ending = settings->glued ? ENDING_GLUED : ENDING_DISCONNECT;
    if (tests_host)
        return read_host_command(arguments, checker, error);
    if (g_strcmp0(command, "client") == 0)
        return read_client_command(arguments, checker, error);
    if (g_strcmp0(command, "between") == 0)
        return read_between_command(arguments, settings, error);
    return fail(error, "say what to test: host ADDR, client --listen ADDR, or between ADDR");
}

/* Checked first, so that the user does not click through a whole session in vain. */
static gboolean check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "--save-dialect needs the name of a file");
    return access(folder, W_OK) == 0 || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean test_client(CheckerSettings *settings, GError **error)
{
    Checker *checker = &settings->checker;
    const char *save_path = settings->save_dialect;
    if (save_path && !check_writable(save_path, error))
        return FALSE;
    checker->listener = socket_listen(&checker->address, "--listen", error);
    if (checker->listener < 0)
        return FALSE;
    Address bound = socket_local_address(checker->listener);
    g_autofree char *address = address_format(&bound);
    checker_prompt(checker, "listening on %s\nStart your client, and connect it there.", address);
    if (checker->report->is_between)
        between_run(checker, &settings->between);
    else if (save_path)
        learn_dialect(checker, save_path);
    else
        series_test_run(checker);
    close(checker->listener);
    return TRUE;
}

int main(int argc, char **argv)
{
    g_auto(CheckerSettings) settings = {.checker = {.address = {DEFAULT_HOST, DEFAULT_GAME_PORT},
                                                    .timeout_ms = LIMIT_CHECK_TIMEOUT_MS}};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);

    g_auto(CheckReport) report = {.is_learning = settings.save_dialect != NULL,
                                  .is_strict = settings.strict};
    Checker *checker = &settings.checker;
    checker->prompts = settings.json ? stderr : stdout;
    checker->report = &report;
    g_autoptr(GError) error = NULL;
    if (!read_command(arguments, &settings, checker, &error))
        return cli_usage_error(&program, "%s", error->message);

    if (checker->own_side == SIDE_HOST && !test_client(&settings, &error))
        return cli_failure(&program, "%s", error->message);
    if (checker->own_side == SIDE_CLIENT && series_test_run(checker))
        probes_run(checker);
    (settings.json ? report_print_json : report_print_text)(&report);
    return cli_finish_output(&program, report_is_failure(&report) ? EXIT_FAILURE : EXIT_SUCCESS);
}
