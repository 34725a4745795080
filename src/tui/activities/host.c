/* noughts host: the user plays as the house of a server in this process. */
#include "base/log.h"
#include "games/registry.h"
#include "net/socket.h"
#include "server/server.h"
#include "tui/activities/activities.h"
#include "tui/activities/challenges.h"
#include "tui/activities/invitation.h"
#include "tui/activities/series.h"

#include <stdio.h>

/* Of the server's log, a person needs the trouble: above all, why a lab program was dropped. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                                  void *data)
{
    if (!(level & G_LOG_LEVEL_INFO))
        return g_log_writer_default(level, fields, n_fields, NULL);
    LogLine line = log_line_from_fields(fields, n_fields);
    if (line.kind != LOG_KIND_INFO || g_str_equal(line.event, "lab-failure"))
        fprintf(stderr, "%s\n", line.message);
    return G_LOG_WRITER_HANDLED;
}

static void hear(void *data, const ClientEvent *event)
{
    HostLink *link = data;
    gboolean has_begun = client_match(link->client) != NULL;
    if (event->kind == CLIENT_CHALLENGE)
        challenges_add(link, event);
    if (has_begun)
        challenges_decline_all(link);
    /* To decline someone who has gone is no news. */
    if (has_begun && event->kind == CLIENT_REFUSED && event->refusal == REFUSAL_NO_MATCH)
        g_clear_pointer(&link->refusal, g_free);
}

static gboolean admit_joiner(HostLink *link)
{
    Question wait = {.text = "Waiting for someone to join.", .ends_with_input = TRUE};
    AnswerKind answer = ANSWER_NONE;
    while (answer != ANSWER_QUIT && !link->ending && !client_match(link->client)) {
        g_autofree char *refusal = g_steal_pointer(&link->refusal);
        if (refusal)
            front_say(link->front, "That player has gone.");
        answer = link->challenges.length > 0 ? challenges_answer(link, "asks to join")
                                             : front_ask(link->front, &wait).kind;
    }
    if (link->ending)
        front_fail(link->front, link->ending);
    return answer != ANSWER_QUIT && !link->ending;
}

static void take_seat(Front *front, int fd, const Dialect *dialect)
{
    HostLink link = {.front = front, .listener = hear, .data = &link};
    ClientOptions options = {.name = HOUSE_NAME};
    if (link_open(&link, &options, fd)) {
        if (admit_joiner(&link))
            series_play(&link, dialect_host_moves_first(dialect) ? REMATCH_ASK : REMATCH_AGREE);
    } else if (link.ending) {
        front_fail(front, link.ending);
    }
    link_close(&link);
}

/* Both of these turn the address into the one that was bound. */
static gboolean open_game_port(Server *server, Address *address, Dialect *dialect, GError **error)
{
    int fd = socket_listen(address, "--listen", error);
    if (fd < 0)
        return FALSE;
    *address = socket_local_address(fd);
    return server_listen(server, fd, dialect_host_speaks_first(dialect) ? dialect : NULL, error);
}

static gboolean open_http_port(Server *server, Address *address, GError **error)
{
    int fd = socket_listen(address, "--http", error);
    if (fd < 0)
        return FALSE;
    *address = socket_local_address(fd);
    return server_serve_http(server, fd, error);
}

static gboolean host(Front *front, Plan *plan, Server *server, const ServerSettings *settings,
                     GError **error)
{
    if (!open_game_port(server, &plan->listen, settings->dialect, error) ||
        (plan->is_http_given && !open_http_port(server, &plan->http, error)))
        return FALSE;
    int fd = server_open_host_seat(server, error);
    if (fd < 0)
        return FALSE;

    g_autofree char *address = address_format(&plan->listen);
    g_autofree char *title =
        g_strdup_printf("Hosting %s on %s as " HOUSE_NAME, settings->default_game->title, address);
    g_autofree char *invitation =
        invitation_text(&plan->listen, plan->is_http_given ? &plan->http : NULL, settings->dialect);
    front_set_place(front, "hosting on %s", address);
    front_show_page(front, title, invitation);
    take_seat(front, fd, settings->dialect);
    return TRUE;
}

void activity_host(Front *front, Plan *plan)
{
    const ClientOptions *options = &plan->client;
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
    g_log_set_writer_func(write_log, NULL, NULL);
    g_autoptr(GError) error = NULL;
    Server *server = server_new(&settings, NULL, &error);
    if (!server || !host(front, plan, server, &settings, &error))
        front_fail(front, error->message);
    if (server)
        server_close(server, NULL);
}
