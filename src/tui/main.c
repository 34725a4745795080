/* noughts: the command line. */
#include "base/error.h"
#include "base/text.h"
#include "model/cli_match.h"
#include "proto/lab/dialect.h"
#include "tui/activities/activities.h"
#include "tui/analyse.h"
#include "tui/plain/plain.h"
#include "tui/screen/screen.h"

#include <string.h>
#include <unistd.h>

#define PLAIN_OPTION                                                                               \
    {                                                                                              \
        .name = "plain", .help = "Use prompts and lines, not the full screen",                     \
        .offset = offsetof(ActivityArgs, wants_plain), .parse = cli_switch                         \
    }
#define WORDS_OPTION                                                                               \
    {                                                                                              \
        .name = "words", .help = "As --plain, with boards in words for a screen reader",           \
        .offset = offsetof(ActivityArgs, wants_words), .parse = cli_switch                         \
    }
#define GAME_OPTION                                                                                \
    {                                                                                              \
        .name = "game", .value_name = "G", .help = "The game (default: tictactoe)",                \
        .offset = offsetof(ActivityArgs, client.seek.rules), .parse = cli_game                     \
    }
#define TRACE_OPTION                                                                               \
    {                                                                                              \
        .name = "trace", .help = "Show every message sent and received",                           \
        .offset = offsetof(ActivityArgs, client.trace), .parse = cli_switch                        \
    }

typedef struct {
    const char *word;
    CliProgram program;
    /* Reads the word after the options, or NULL. A failure is a usage error. */
    gboolean (*finish)(ActivityArgs *args, const char *word, GError **error);
    Activity run;
} UiCommand;

/* Parses one of the shared client flags for a command that does not take them all. */
static gboolean parse_as_client(const CliOption *option, const char *text, void *options_field,
                                GError **error)
{
    const CliOption *flag = client_flags;
    while (strcmp(flag->name, option->name) != 0)
        flag++;
    return flag->parse(flag, text, (char *)options_field + flag->offset, error);
}

static gboolean parse_house(const CliOption *option, const char *text, void *args_field,
                            GError **error)
{
    ActivityArgs *args = args_field;
    Opponent *opponent = &args->client.seek.opponent;
    args->has_two_people = FALSE;
    if (!opponent_parse(text, opponent, error))
        return FALSE;
    return opponent->kind == OPPONENT_HOUSE || opponent->kind == OPPONENT_HOUSE_LEVEL ||
           fail(error, "choose house or house:LEVEL for the built-in bot; for two people, leave "
                       "this flag out");
}

static gboolean parse_http(const CliOption *option, const char *text, void *args_field,
                           GError **error)
{
    ActivityArgs *args = args_field;
    args->is_http_given = g_ascii_strcasecmp(text, "off") != 0;
    return !args->is_http_given || cli_address(option, text, &args->http, error);
}

/* Unlike a client's, it may be auto. */
static gboolean parse_hosts_dialect(const CliOption *option, const char *text, void *args_field,
                                    GError **error)
{
    ClientOptions *options = &((ActivityArgs *)args_field)->client;
    g_clear_pointer(&options->dialect, dialect_unref);
    options->dialect = dialect_load(text, error);
    return options->dialect != NULL;
}

static gboolean take_address(ActivityArgs *args, const char *address, GError **error)
{
    return client_options_finish(&args->client, address, error);
}

static gboolean take_or_ask_address(ActivityArgs *args, const char *address, GError **error)
{
    args->lacks_address = !address;
    return take_address(args, address, error);
}

static gboolean check_seat(ActivityArgs *args, const char *word, GError **error)
{
    return !args->has_two_people || args->client.seek.seat == SEAT_NONE ||
           fail(error, "--seat needs --vs house");
}

static gboolean take_match_id(ActivityArgs *args, const char *id, GError **error)
{
    if (!id)
        return fail(error, "which match? Give its ID");
    if (text_to_number(id, 1, G_MAXINT64, &args->match_id, error))
        return TRUE;
    g_prefix_error(error, "ID: ");
    return FALSE;
}

static const CliOption plain_options[] = {PLAIN_OPTION, WORDS_OPTION, {0}};

static const CliOption host_options[] = {
    {.name = "listen",
     .value_name = "ADDR",
     .help = "The address at which to wait for a friend (default: :7333, on every interface)",
     .offset = offsetof(ActivityArgs, listen),
     .parse = cli_address},
    {.name = "http",
     .value_name = "ADDR",
     .help = "Also serve a web page for spectators, and the API",
     .parse = parse_http},
    GAME_OPTION,
    {.name = "dialect",
     .value_name = "DIALECT",
     .help = "How a student's lab client that joins writes its moves (default: digits1)",
     .parse = parse_hosts_dialect},
    {.name = "host-name",
     .value_name = "NAME",
     .help = "The name that is sent to a lab client as yours (default: player1)",
     .offset = offsetof(ActivityArgs, host_name),
     .parse = cli_host_name},
    LIST_DIALECTS_OPTION,
    PLAIN_OPTION,
    WORDS_OPTION,
    TRACE_OPTION,
    {0},
};

static const CliOption local_options[] = {
    GAME_OPTION,
    {.name = "vs",
     .value_name = "house[:LEVEL]",
     .help = "Play against the built-in bot: random, easy, medium or best (the default)",
     .parse = parse_house},
    {.name = "seat",
     .value_name = "SEAT",
     .help = "Against the built-in bot, move first (the default) or second",
     .parse = parse_as_client},
    PLAIN_OPTION,
    WORDS_OPTION,
    {0},
};

static const CliOption watch_options[] = {
    {.name = "match",
     .value_name = "ID",
     .help = "Watch only this live match",
     .offset = offsetof(ActivityArgs, match_id),
     .parse = cli_number,
     .min = 1},
    {.name = "name",
     .value_name = "NAME",
     .help = "Watch under this name",
     .parse = parse_as_client},
    {.name = "token-file",
     .value_name = "FILE",
     .help = "Read a registered name's token (password) from this file",
     .parse = parse_as_client},
    {.name = "ca-file",
     .value_name = "FILE",
     .help = "With tls://HOST, trust the certificates in this file",
     .parse = parse_as_client},
    {.name = "reconnect",
     .value_name = "D",
     .help = "How long to keep trying to reconnect (default: 5m)",
     .parse = parse_as_client},
    PLAIN_OPTION,
    WORDS_OPTION,
    TRACE_OPTION,
    {0},
};

static const CliOption replay_options[] = {
    {.name = "http",
     .value_name = "ADDR",
     .help = "The server's HTTP address (default: 127.0.0.1:7380)",
     .offset = offsetof(ActivityArgs, http),
     .parse = cli_address},
    PLAIN_OPTION,
    WORDS_OPTION,
    {0},
};

static const UiCommand start_command = {
    .program =
        {.name = "noughts",
         .usage = "[COMMAND]",
         .summary =
             "Play small turn-based games in the terminal.\n"
             "Without a command, it shows a menu.\n\n"
             "Commands:\n"
             "  play [ADDR]    Join a server, a friend or a student's lab program (or: join)\n"
             "  host           Wait for a friend to join you\n"
             "  local          Play at one keyboard, or against the built-in bot\n"
             "  watch [ADDR]   Follow live matches\n"
             "  replay ID      Step through a saved match\n"
             "  analyse        Say who wins a position, and how",
         .epilogue = "Each command has its own --help. See also noughts(1).",
         .options = plain_options},
    .run = activity_start,
};

static const UiCommand commands[] = {
    {.word = "play",
     .program = {.name = "noughts play",
                 .usage = "[ADDR]",
                 .summary = "Join a host and play. Without ADDR or --name, it asks for them.",
                 .epilogue = "ADDR is HOST, HOST:PORT or [V6]:PORT (default port: 7333).\n"
                             "D is a duration, such as 250ms, 30s or 5m. See noughts(1).",
                 .options = plain_options,
                 .shared_options = client_flags,
                 .max_words = 1},
     .finish = take_or_ask_address,
     .run = activity_play},
    {.word = "host",
     .program = {.name = "noughts host",
                 .summary = "Wait for a friend to join, and play as player1.",
                 .options = host_options},
     .run = activity_host},
    {.word = "local",
     .program =
         {.name = "noughts local",
          .summary =
              "Play with no network: two people at one keyboard, or you and the built-in bot.",
          .options = local_options},
     .finish = check_seat,
     .run = activity_local},
    {.word = "watch",
     .program = {.name = "noughts watch",
                 .usage = "[ADDR]",
                 .summary = "Pick a live match, or follow one after another.",
                 .epilogue = "ADDR is HOST, HOST:PORT or [V6]:PORT (default: 127.0.0.1:7333).",
                 .options = watch_options,
                 .max_words = 1},
     .finish = take_address,
     .run = activity_watch},
    {.word = "replay",
     .program = {.name = "noughts replay",
                 .usage = "ID",
                 .summary = "Step through a match that a server has saved.",
                 .options = replay_options,
                 .max_words = 1},
     .finish = take_match_id,
     .run = activity_replay},
};

/* Uses the full screen, unless it is unwanted or the terminal cannot do it. */
static Ui *open_ui(const ActivityArgs *args)
{
    gboolean is_interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    /* A signal that arrived before its handler would leave the terminal as ncurses set it. */
    sigset_t held = stop_signals_set();
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    gboolean wants_screen = is_interactive && !args->wants_plain && !args->wants_words;
    Ui *ui = wants_screen ? screen_open(args->client.trace) : NULL;
    if (!ui)
        ui = plain_open(args->wants_words);
    ui_init(ui, is_interactive);
    pthread_sigmask(SIG_UNBLOCK, &held, NULL);
    return ui;
}

static int run(const UiCommand *command, int argc, char **argv)
{
    ActivityArgs args = {
        .client = client_options_default(),
        .has_two_people = TRUE,
        .listen = {.port = DEFAULT_GAME_PORT},
        .http = {.host = DEFAULT_HOST, .port = DEFAULT_HTTP_PORT},
    };
    g_autoptr(CliArguments) arguments = cli_parse(&command->program, argc, argv, &args);
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (command->finish && !command->finish(&args, arguments->words[0], &error)) {
        status = cli_usage_error(&command->program, "%s", error->message);
    } else {
        Ui *ui = open_ui(&args);
        command->run(ui, &args);
        ui_show_statistics(ui);
        status = ui_close(ui, command->program.name);
    }
    client_options_clear(&args.client);
    return status;
}

int main(int argc, char **argv)
{
    /* The start screen takes --plain, so people also put it before a command. */
    if (argc > 2 && argv[2][0] != '-' &&
        (g_str_equal(argv[1], "--plain") || g_str_equal(argv[1], "--words"))) {
        char *flag = argv[1];
        argv[1] = argv[2];
        argv[2] = flag;
    }
    if (argc == 2 && g_ascii_strcasecmp(argv[1], "help") == 0)
        argv[1] = (char *)"--help";
    if (argc < 2 || argv[1][0] == '-')
        return run(&start_command, argc, argv);

    if (g_ascii_strcasecmp(argv[1], "analyse") == 0 || g_ascii_strcasecmp(argv[1], "analyze") == 0)
        return analyse_main(argc - 1, argv + 1);

    /* The start screen calls it "Join a game". */
    const char *words[G_N_ELEMENTS(commands) + 3] = {[G_N_ELEMENTS(commands)] = "join", "analyse"};
    if (g_ascii_strcasecmp(argv[1], "join") == 0)
        argv[1] = (char *)"play";
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_ascii_strcasecmp(argv[1], commands[i].word) == 0)
            return run(&commands[i], argc - 1, argv + 1);
        words[i] = commands[i].word;
    }
    g_autofree char *quoted = text_quote(argv[1], -1);
    const char *similar = text_similar(argv[1], words);
    if (similar)
        return cli_usage_error(&start_command.program, "there is no command %s; did you mean %s?",
                               quoted, similar);
    return cli_usage_error(
        &start_command.program,
        "there is no command %s; choose play, host, local, watch, replay or analyse", quoted);
}
