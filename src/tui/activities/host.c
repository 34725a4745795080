/* noughts host: the user plays as the house of a server in this process. */
#include "base/log.h"
#include "games/registry.h"
#include "net/socket.h"
#include "server/server.h"
#include "tui/activities/activities.h"
#include "tui/activities/invitation.h"
#include "tui/activities/play_series.h"

#include <stdio.h>

/* Shows only the server's warnings and errors, and why a lab program hangs or was dropped. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                                  void *data)
{
    if (!(level & G_LOG_LEVEL_INFO))
        return g_log_writer_default(level, fields, n_fields, NULL);
    LogLine line = log_line_from_fields(fields, n_fields);
    if (line.kind != LOG_KIND_INFO || g_str_equal(line.event, "lab-failure") ||
        g_str_equal(line.event, "lab-stalled"))
        fprintf(stderr, "%s\n", line.message);
    return G_LOG_WRITER_HANDLED;
}

static void on_client_event(void *data, const ClientEvent *event)
{
    HostConnection *conn = data;
    gboolean has_begun = client_match(conn->client) != NULL;
    if (event->kind == CLIENT_CHALLENGE)
        challenges_add(conn, event);
    if (has_begun)
        challenges_decline_all(conn);
    /* Declining a player who has already left gives an error, which the user need not see. */
    if (has_begun && event->kind == CLIENT_REFUSED && event->refusal == REFUSAL_NO_MATCH)
        g_clear_pointer(&conn->refusal, g_free);
}

static gboolean accept_challenger(HostConnection *conn)
{
    Question wait = {.text = "Waiting for someone to join.", .ends_with_input = TRUE};
    AnswerKind answer = ANSWER_NONE;
    while (answer != ANSWER_QUIT && !conn->close_reason && !client_match(conn->client)) {
        g_autofree char *refusal = g_steal_pointer(&conn->refusal);
        if (refusal)
            ui_say(conn->ui, "That player has gone.");
        answer = conn->challenges.length > 0 ? challenges_answer(conn, "asks to join")
                                             : ui_ask(conn->ui, &wait).kind;
    }
    if (conn->close_reason)
        ui_fail(conn->ui, conn->close_reason);
    return answer != ANSWER_QUIT && !conn->close_reason;
}

static void play_as_host(Ui *ui, int fd, const Dialect *dialect)
{
    HostConnection conn = {.ui = ui, .listener = on_client_event, .data = &conn};
    ClientOptions options = {.name = HOUSE_NAME};
    if (host_connection_open(&conn, &options, fd)) {
        if (accept_challenger(&conn))
            play_series(&conn, dialect->host_moves_first ? REMATCH_ASK : REMATCH_AGREE);
    } else if (conn.close_reason) {
        ui_fail(ui, conn.close_reason);
    }
    host_connection_close(&conn);
}

/* Replaces the address with the one that was bound. */
static int listen_at(Address *address, const char *flag, GError **error)
{
    int fd = socket_listen(address, flag, error);
    if (fd >= 0)
        *address = socket_local_address(fd);
    return fd;
}

static gboolean run_server(Ui *ui, ActivityArgs *args, Server *server,
                           const ServerSettings *settings, GError **error)
{
    Dialect *opener = dialect_host_speaks_first(settings->dialect) ? settings->dialect : NULL;
    int fd = listen_at(&args->listen, "--listen", error);
    if (fd < 0 || !server_listen(server, fd, opener, error))
        return FALSE;
    if (args->is_http_given) {
        fd = listen_at(&args->http, "--http", error);
        if (fd < 0 || !server_serve_http(server, fd, error))
            return FALSE;
    }
    fd = server_open_host_seat(server, error);
    if (fd < 0)
        return FALSE;

    g_autofree char *address = address_format(&args->listen);
    g_autofree char *title =
        g_strdup_printf("Hosting %s on %s as " HOUSE_NAME, settings->default_game->title, address);
    g_autofree char *invitation =
        invitation_text(&args->listen, args->is_http_given ? &args->http : NULL, settings->dialect);
    ui_set_location(ui, "hosting on %s", address);
    ui_show_page(ui, title, invitation);
    play_as_host(ui, fd, settings->dialect);
    return TRUE;
}

void activity_host(Ui *ui, ActivityArgs *args)
{
    const ClientOptions *options = &args->client;
    g_autoptr(Dialect) dialect =
        options->dialect ? dialect_ref(options->dialect) : dialect_built_in("digits1");
    ServerSettings settings = {
        .hub = {.house_level = LEVEL_BEST,
                .house_is_person = TRUE,
                .turn_time_ms = LIMIT_FRIENDS_TURN_MS,
                .grace_ms = LIMIT_FRIENDS_GRACE_MS},
        .dialect = dialect,
        .default_game = options->seek.rules ? options->seek.rules : &tictactoe_rules,
        .max_per_address = LIMIT_PER_ADDRESS_CONNECTIONS,
        .seed = secret_seed(),
        .trace = options->trace,
    };
    g_strlcpy(settings.host_name, args->host_name, sizeof settings.host_name);
    g_log_set_writer_func(write_log, NULL, NULL);
    g_autoptr(GError) error = NULL;
    Server *server = server_new(&settings, NULL, &error);
    if (!server || !run_server(ui, args, server, &settings, &error))
        ui_fail(ui, error->message);
    if (server)
        server_close(server, NULL);
}
