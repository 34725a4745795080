/* noughts host: the user plays as the house of a server in this process. */
#include "base/log.h"
#include "games/registry.h"
#include "net/socket.h"
#include "server/server.h"
#include "tui/activities.h"
#include "tui/invitation.h"
#include "tui/series.h"

#include <stdio.h>

typedef struct {
    char name[NAME_SIZE];
    Seek seek;
} Joiner;

typedef struct {
    HostLink link;
    GQueue joiners; /* Who has asked and has had no answer, oldest first. */
} HostSeat;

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

static void decline_the_rest(HostSeat *seat)
{
    for (Joiner *joiner; (joiner = g_queue_pop_head(&seat->joiners)); g_free(joiner))
        client_decline(seat->link.client, joiner->name);
}

static void hear(void *data, const ClientEvent *event)
{
    HostSeat *seat = data;
    Client *client = seat->link.client;
    if (event->kind == CLIENT_START)
        decline_the_rest(seat);
    /* To decline someone who has gone is no news. */
    if (event->kind == CLIENT_REFUSED && event->refusal == REFUSAL_NO_MATCH && client_match(client))
        g_clear_pointer(&seat->link.refusal, g_free);
    if (event->kind != CLIENT_CHALLENGE)
        return;
    if (client_match(client) || seat->joiners.length >= LIMIT_WAITING_JOINERS) {
        client_decline(client, event->name);
        return;
    }
    Joiner *joiner = g_new(Joiner, 1);
    g_strlcpy(joiner->name, event->name, sizeof joiner->name);
    joiner->seek = *event->seek;
    g_queue_push_tail(&seat->joiners, joiner);
}

static AnswerKind answer_joiner(HostSeat *seat)
{
    const Joiner *joiner = g_queue_peek_head(&seat->joiners);
    const Seek *seek = &joiner->seek;
    g_autofree char *clock = seek->clock.base_ms ? time_control_format(&seek->clock) : NULL;
    g_autofree char *text = g_strdup_printf(
        "%s asks to join, for %s%s%s%s. Accept?", joiner->name, seek->rules->title,
        seek->seat == SEAT_SECOND ? " as O" : "", clock ? " with a clock of " : "", clock ?: "");
    Question question = {.kind = ASK_YES_NO, .text = text};
    AnswerKind answer = front_ask(seat->link.front, &question).kind;
    if (answer != ANSWER_YES && answer != ANSWER_NO)
        return answer;
    seat->link.has_clock = clock != NULL;
    (answer == ANSWER_YES ? client_accept : client_decline)(seat->link.client, joiner->name);
    g_free(g_queue_pop_head(&seat->joiners));
    return answer;
}

static gboolean admit_joiner(HostSeat *seat)
{
    HostLink *link = &seat->link;
    AnswerKind answer = ANSWER_NONE;
    while (answer != ANSWER_QUIT && !link->ending && !client_match(link->client)) {
        g_autofree char *refusal = g_steal_pointer(&link->refusal);
        if (refusal)
            front_say(link->front, "That player has gone.");
        gboolean is_idle = client_state(link->client) == CLIENT_IS_IDLE;
        Question wait = {.text = is_idle ? "Waiting for someone to join." : NULL,
                         .ends_with_input = is_idle};
        answer = is_idle && seat->joiners.length > 0 ? answer_joiner(seat)
                                                     : front_ask(link->front, &wait).kind;
    }
    if (link->ending)
        front_fail(link->front, link->ending);
    return answer != ANSWER_QUIT && !link->ending;
}

static void take_seat(Front *front, int fd, const Dialect *dialect)
{
    HostSeat seat = {.link = {.front = front, .listener = hear, .data = &seat}};
    ClientOptions options = {.name = HOUSE_NAME};
    if (link_open(&seat.link, &options, fd)) {
        if (admit_joiner(&seat))
            series_play(&seat.link,
                        dialect_host_moves_first(dialect) ? REMATCH_ASK : REMATCH_AGREE);
    } else if (seat.link.ending) {
        front_fail(front, seat.link.ending);
    }
    link_close(&seat.link);
    g_queue_clear_full(&seat.joiners, g_free);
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
