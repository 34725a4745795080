#include "tests/client/rig.h"

#include "games/registry.h"
#include "proto/lab/dialect.h"

#include <string.h>

static GString *next_deed(Rig *rig)
{
    return g_string_append(rig->actions, rig->actions->len ? "; " : "");
}

static void connect(void *data)
{
    Rig *rig = data;
    rig->n_connects++;
    if (rig->is_down)
        protocol_disconnected(rig->protocol, "connection refused");
    else
        protocol_connected(rig->protocol);
}

static void disconnect(void *data)
{
}

static void send_bytes(void *data, const char *bytes, size_t length)
{
    g_string_append_printf(next_deed(data), "> %.*s", (int)length, bytes);
}

static void trace(void *data, const char *line)
{
    g_string_append_printf(((Rig *)data)->trace, "%s\n", line);
}

static Rig *new_rig(const char *dialect_or_json, const char *token, gboolean renews_series)
{
    static const ClientTransport transport = {
        .connect = connect, .disconnect = disconnect, .send = send_bytes, .trace = trace};
    g_auto(ClientOptions) options = {.name = "ann",
                                     .token = g_strdup(token),
                                     .trace = TRUE,
                                     .reconnect_ms = RIG_RECONNECT_MS,
                                     .renews_series = renews_series};
    if (dialect_or_json)
        options.dialect = *dialect_or_json == '{' ? dialect_parse("test", dialect_or_json, NULL)
                                                  : dialect_built_in(dialect_or_json);
    Rig *rig = g_new0(Rig, 1);
    rig->clock = timers_new();
    rig->actions = g_string_new(NULL);
    rig->trace = g_string_new(NULL);
    rig->protocol = protocol_new(&options, TRUE, rig->clock, &transport, rig);
    return rig;
}

Rig *rig_new(const char *dialect_or_json, const char *token)
{
    return new_rig(dialect_or_json, token, FALSE);
}

Rig *rig_new_renewing(void)
{
    return new_rig(NULL, NULL, TRUE);
}

void rig_free(Rig *rig)
{
    protocol_free(rig->protocol);
    timers_free(rig->clock);
    g_string_free(rig->actions, TRUE);
    g_string_free(rig->trace, TRUE);
    g_free(rig->text);
    g_free(rig);
}

static void note_event(Rig *rig, const ClientEvent *event)
{
    static const char *const kinds[] = {
        [CLIENT_WELCOMED] = "WELCOMED",
        [CLIENT_WAITING] = "WAITING",
        [CLIENT_DECLINED] = "DECLINED",
        [CLIENT_CHALLENGE] = "CHALLENGE",
        [CLIENT_START] = "START",
        [CLIENT_TURN] = "TURN",
        [CLIENT_MOVED] = "MOVED",
        [CLIENT_OVER] = "OVER",
        [CLIENT_OFFER] = "OFFER",
        [CLIENT_AWAY] = "AWAY",
        [CLIENT_BACK] = "BACK",
        [CLIENT_LEFT] = "LEFT",
        [CLIENT_REFUSED] = "REFUSED",
        [CLIENT_COMMENT] = "COMMENT",
        [CLIENT_RECONNECTING] = "RECONNECTING",
        [CLIENT_RESUMED] = "RESUMED",
        [CLIENT_CLOSED] = "CLOSED",
        [CLIENT_REWOUND] = "REWOUND",
        [CLIENT_MISSED_END] = "MISSED_END",
    };
    static const char *const ends[] = {
        [CLIENT_END_QUIT] = "quit",
        [CLIENT_END_DISMISSED] = "dismissed",
        [CLIENT_END_UNREACHABLE] = "unreachable",
        [CLIENT_END_REFUSED] = "refused",
        [CLIENT_END_LAB_HOST] = "lab-host",
        [CLIENT_END_REPLACED] = "replaced",
        [CLIENT_END_LOST] = "lost",
        [CLIENT_END_GARBLED] = "garbled",
    };
    g_string_append(next_deed(rig), kinds[event->kind]);
    if (event->kind == CLIENT_OVER)
        g_string_append_printf(rig->actions, " %s", result_name(event->result));
    if (event->kind == CLIENT_CLOSED)
        g_string_append_printf(rig->actions, " %s", ends[event->end]);
    if (event->text) {
        g_free(rig->text);
        rig->text = g_strdup(event->text);
    }
}

static const char *settle(Rig *rig)
{
    for (const ClientEvent *event; (event = protocol_next_event(rig->protocol));)
        note_event(rig, event);
    return rig->actions->str;
}

const char *rig_receive(Rig *rig, const char *bytes)
{
    g_string_truncate(rig->actions, 0);
    settle(rig);
    protocol_feed(rig->protocol, bytes, strlen(bytes));
    return settle(rig);
}

const char *rig_receive_byte_by_byte(Rig *rig, const char *bytes)
{
    rig_receive(rig, "");
    for (; *bytes; bytes++) {
        protocol_feed(rig->protocol, bytes, 1);
        settle(rig);
    }
    return rig->actions->str;
}

const char *rig_ask(Rig *rig, ClientRequestKind kind)
{
    rig_receive(rig, "");
    protocol_request(rig->protocol, &(ClientRequest){.kind = kind, .seek = {.seat = SEAT_NONE}});
    return settle(rig);
}

const char *rig_move(Rig *rig, const char *move_name)
{
    rig_receive(rig, "");
    const char *refusal = protocol_move(rig->protocol, game_find_move(&tictactoe_rules, move_name));
    return refusal ? refusal : settle(rig);
}

const char *rig_disconnect(Rig *rig)
{
    rig_receive(rig, "");
    protocol_disconnected(rig->protocol, "the connection broke");
    return settle(rig);
}

const char *rig_wait(Rig *rig, gint64 duration_ms)
{
    rig_receive(rig, "");
    gint64 until_ms = timers_now_ms(rig->clock) + duration_ms;
    while (timers_now_ms(rig->clock) < until_ms) {
        timers_set_now(rig->clock, MIN(protocol_due_ms(rig->protocol), until_ms));
        settle(rig);
    }
    return rig->actions->str;
}
