/* bench-load: pairs that play the same nine-move tie over and over, as cheaply as a client can. It
 * looks only at each line's first word, so the daemon and the floor get the same treatment. */
#include "base/cli.h"
#include "base/json_writer.h"
#include "base/limits.h"
#include "net/connection.h"
#include "net/socket.h"
#include "tools/soak/latency.h"

#include <stdlib.h>
#include <string.h>

static const char *const tie[2] = {"13489", "2567"};

typedef struct {
    guint64 pairs;
    gint64 duration_ms;
} LoadSettings;

static const CliOption options[] = {
    {.name = "pairs",
     .value_name = "N",
     .help = "How many (64)",
     .offset = offsetof(LoadSettings, pairs),
     .parse = cli_number,
     .min = 1,
     .max = 10000},
    {.name = "duration",
     .value_name = "D",
     .help = "How long (5s)",
     .offset = offsetof(LoadSettings, duration_ms),
     .parse = cli_duration},
    {0},
};

static const CliProgram program = {
    .name = "bench-load",
    .usage = "ADDR",
    .summary = "Plays ties against a server, and prints the moves made and their latency as JSON.",
    .options = options,
    .max_words = 1,
};

typedef struct {
    guint64 moves;
    LatencyHistogram latency;
    const char *failure;
} LoadResults;

typedef struct {
    LoadResults *load;
    Connection *connection;
    int seat;
    int n_moves;
    gint64 moved_at_us;
    char head[2]; /* Of the line being read. */
    size_t column;
} LoadPlayer;

static void on_line(LoadPlayer *player)
{
    if (memcmp(player->head, "tu", 2) == 0) {
        char line[] = "move _\n";
        *strchr(line, '_') = tie[player->seat][player->n_moves++];
        connection_send(player->connection, line, strlen(line));
        player->moved_at_us = g_get_monotonic_time();
    } else if (memcmp(player->head, "mo", 2) == 0 && player->moved_at_us) {
        latency_add(&player->load->latency, g_get_monotonic_time() - player->moved_at_us);
        player->load->moves++;
        player->moved_at_us = 0;
    } else if (memcmp(player->head, "ov", 2) == 0) {
        player->n_moves = 0;
        connection_send(player->connection, "again\n", strlen("again\n"));
    } else if (memcmp(player->head, "er", 2) == 0) {
        player->load->failure = "the server refused a command";
    }
}

static void received(void *data, const char *bytes, size_t length)
{
    LoadPlayer *player = data;
    for (size_t i = 0; i < length; i++) {
        if (player->column < sizeof player->head)
            player->head[player->column++] = bytes[i];
        if (bytes[i] == '\n') {
            on_line(player);
            player->column = 0;
        }
    }
}

static void input_ended(void *data)
{
    ((LoadPlayer *)data)->load->failure = "the server closed a connection";
}

static void ended(void *data, ConnectionEnd how)
{
    ((LoadPlayer *)data)->connection = NULL;
    input_ended(data);
}

static gboolean join(LoadPlayer *player, guint index, Reactor *reactor, const Address *address,
                     GError **error)
{
    static const ConnectionHandler handler = {
        .received = received, .input_ended = input_ended, .ended = ended};
    int fd = socket_connect(address, error);
    if (fd < 0)
        return FALSE;
    player->seat = (int)(index % 2);
    player->connection = connection_new(reactor, fd, &handler, player);
    g_autofree char *opening =
        g_strdup_printf("hello bench%u comments=off\nplay vs=bench%u seat=%s\n", index, index ^ 1,
                        player->seat ? "second" : "first");
    connection_send(player->connection, opening, strlen(opening));
    return TRUE;
}

static void print_report(const LoadResults *load)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_int(json, "moves", (gint64)load->moves);
    json_put_real(json, "p50_ms", latency_percentile_ms(&load->latency, 50), 3);
    json_put_real(json, "p99_ms", latency_percentile_ms(&load->latency, 99), 3);
    json_print(json);
}

static void on_time_up(void *is_over)
{
    *(gboolean *)is_over = TRUE;
}

static void play(const LoadResults *load, Reactor *reactor, gint64 duration_ms)
{
    gboolean is_over = FALSE;
    Timer end;
    timer_init(&end, reactor_timers(reactor), on_time_up, &is_over);
    timer_start(&end, duration_ms);
    while (!is_over && !load->failure)
        g_main_context_iteration(NULL, TRUE);
    timer_stop(&end);
}

int main(int argc, char **argv)
{
    LoadSettings settings = {.pairs = 64, .duration_ms = (gint64)5 * SECOND_MS};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    g_autoptr(GError) error = NULL;
    Address address;
    if (!arguments->words[0] ||
        !address_parse(arguments->words[0], DEFAULT_GAME_PORT, &address, NULL))
        return cli_usage_error(&program, "give the server's address");
    socket_raise_descriptor_limit();
    g_autoptr(Reactor) reactor = reactor_new(NULL, &error);

    LoadResults load = {0};
    guint n_players = 2 * (guint)settings.pairs;
    g_autofree LoadPlayer *players = g_new0(LoadPlayer, n_players);
    for (guint i = 0; i < n_players && !error; i++) {
        players[i].load = &load;
        join(&players[i], i, reactor, &address, &error);
    }
    if (!error)
        play(&load, reactor, settings.duration_ms);
    for (guint i = 0; i < n_players; i++)
        g_clear_pointer(&players[i].connection, connection_free);

    if (error || load.failure)
        return cli_failure(&program, "%s", error ? error->message : load.failure);
    print_report(&load);
    return EXIT_SUCCESS;
}
