/* The client's reading of a hostile host, at both levels: it must keep the promises in event.h. */
#include "client/protocol.h"
#include "games/registry.h"
#include "tools/fuzzers/support/naive.h"
#include "tools/fuzzers/support/steps.h"

#include <string.h>

#define TOKEN "Zk4qXv9w"
#define MOST_WAKINGS 64
/* The lines of a read, with room for what each may lead to. */
#define MOST_EVENTS (16 * LIMIT_READ_BYTES)

typedef struct {
    Timers *clock;
    ClientOptions options;
    gboolean may_reconnect;
    ClientProtocol *protocol; /* NULL until the first step that needs one. */
    gboolean is_unreachable;
    gboolean is_connected;

    /* What the events have told the user. */
    gboolean is_welcomed;
    gboolean is_closed;
    gboolean is_in_match;
    Seat seat;
    Naive game;
    Tally series;
} ClientUser;

static void on_dial(void *data)
{
    ClientUser *user = data;
    EXPECT(!user->is_connected, "there is one connection at a time");
    user->is_connected = !user->is_unreachable;
    if (user->is_connected)
        protocol_connected(user->protocol);
    else
        protocol_disconnected(user->protocol, "connection refused");
}

static void on_hang_up(void *user)
{
    ((ClientUser *)user)->is_connected = FALSE;
}

static void on_send(void *data, const char *bytes, size_t length)
{
    ClientUser *user = data;
    fuzz_trace("sent:", bytes, (gssize)length);
    EXPECT(length > 0 && !user->is_closed, "nothing is sent after the end");
    if (user->options.dialect)
        return;
    g_autofree char *line = g_strndup(bytes, length - 1);
    EXPECT(bytes[length - 1] == '\n' && length <= LIMIT_LINE_BYTES && is_printable(line),
           "a host cannot make the client send anything but one plain line: %s", line);
}

static void on_trace(void *user, const char *line)
{
    EXPECT(is_printable(line) && !strstr(line, TOKEN),
           "a trace is printable and hides the token: %s", line);
}

static const ClientTransport transport = {
    .connect = on_dial, .disconnect = on_hang_up, .send = on_send, .trace = on_trace};

static void expect_name(const char *name)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":");
    EXPECT(length > 0 && length <= LIMIT_NAME_BYTES && !name[length], "a name is well formed: %s",
           name);
}

static void follow_match(ClientUser *user, const ClientEvent *event)
{
    const Match *match = event->match;
    const Tally *series = &protocol_play_state(user->protocol)->series.tally;
    EXPECT(match, "an event of a match comes with it");
    if (event->kind == CLIENT_START) {
        EXPECT(!user->is_in_match || user->seat == SEAT_NONE, "a player has one match at a time");
        expect_name(match->names[SEAT_FIRST]);
        expect_name(match->names[SEAT_SECOND]);
        user->is_in_match = TRUE;
        user->seat = protocol_play_state(user->protocol)->seat;
        if (series->played == 0)
            user->series = (Tally){0};
        user->game = naive_start(match->board.rules);
    }
    if (event->kind == CLIENT_REWOUND) {
        user->is_in_match = TRUE;
        tally_remove(&user->series, event->result);
        user->game = naive_start(match->board.rules);
        for (int ply = 0; ply < match->board.n_moves; ply++)
            naive_play(&user->game, board_move_name(&match->board, ply));
    }
    EXPECT(user->is_in_match, "a match is heard of between its start and its one end");
    if (event->kind == CLIENT_MOVED)
        naive_play(&user->game, board_move_name(&match->board, match->board.n_moves - 1));
    naive_expect_board(&user->game, &match->board);

    if (event->kind == CLIENT_TURN) {
        EXPECT(user->seat != SEAT_NONE && user->seat == naive_turn(&user->game),
               "a turn is offered only when it is ours");
        EXPECT(event->time_ms >= 0 && event->time_ms <= LIMIT_DURATION_MS, "a time is in range");
    } else if (event->kind == CLIENT_OVER) {
        EXPECT(match->reason != REASON_RULES ||
                   (user->game.outcome != OUTCOME_OPEN &&
                    match->winner == outcome_winner(user->game.outcome)),
               "a result by the rules agrees with the board");
        EXPECT(event->result == match_result_for(match, user->seat), "a result is from our side");
        user->is_in_match = FALSE;
        tally_add(&user->series, event->result);
        EXPECT(memcmp(&user->series, series, sizeof *series) == 0,
               "the statistics count each result once");
    }
}

static void on_event(ClientUser *user, const ClientEvent *event)
{
    fuzz_trace("event:", event->text ?: event->name ?: "", -1);
    EXPECT(!user->is_closed, "no event follows the last");
    EXPECT(!event->text || is_printable(event->text), "a text is safe to show: %s", event->text);
    EXPECT(!event->text || !strstr(event->text, TOKEN), "a text hides the token: %s", event->text);
    if (event->name)
        expect_name(event->name);
    switch (event->kind) {
    case CLIENT_WELCOMED:
        EXPECT(!user->is_welcomed, "the welcome comes once");
        user->is_welcomed = TRUE;
        break;
    case CLIENT_WAITING:
    case CLIENT_CHALLENGE:
        EXPECT(event->seek && event->seek->rules, "a seek names a game");
        break;
    case CLIENT_START:
    case CLIENT_TURN:
    case CLIENT_MOVED:
    case CLIENT_REWOUND:
    case CLIENT_OVER:
        follow_match(user, event);
        break;
    case CLIENT_CLOSED:
    case CLIENT_REFUSED:
        EXPECT(event->text, "a refusal or an end has a text");
        user->is_closed = event->kind == CLIENT_CLOSED;
        break;
    default:
        break;
    }
}

static void take_events(void *data)
{
    ClientUser *user = data;
    if (!user->protocol)
        return;
    const ClientEvent *event = NULL;
    for (int count = 0; (event = protocol_next_event(user->protocol)); count++) {
        EXPECT(count < MOST_EVENTS, "events come to an end");
        on_event(user, event);
    }
    EXPECT(protocol_due_ms(user->protocol) > timers_now_ms(user->clock), "an idle client sleeps");
    EXPECT(user->is_closed == (protocol_state(user->protocol) == CLIENT_IS_CLOSED) &&
               !(user->is_closed && user->is_connected),
           "the end is told, and hangs up");
}

static ClientProtocol *protocol_of(ClientUser *user)
{
    if (!user->protocol) {
        user->protocol =
            protocol_new(&user->options, user->may_reconnect, user->clock, &transport, user);
        take_events(user);
    }
    return user->protocol;
}

static void feed(ClientUser *user, const char *bytes, size_t length)
{
    ClientProtocol *protocol = protocol_of(user);
    for (size_t at = 0; at < length && user->is_connected; at += LIMIT_READ_BYTES) {
        protocol_feed(protocol, bytes + at, MIN(length - at, LIMIT_READ_BYTES));
        take_events(user);
    }
}

static void run_writes(void *user, const Step *step)
{
    feed(user, step->text, step->length);
}

static void run_says(void *user, const Step *step)
{
    feed(user, step->text, step->length);
    feed(user, "\n", 1);
}

static void run_floods(void *user, const Step *step)
{
    g_autoptr(GString) bytes = step_repeated(step);
    feed(user, bytes->str, bytes->len);
}

static void run_drops(void *data, const Step *step)
{
    ClientUser *user = data;
    ClientProtocol *protocol = protocol_of(user);
    user->is_unreachable = step_is(step, "for good");
    if (user->is_connected)
        protocol_disconnected(protocol, "the host closed the connection");
    user->is_connected = FALSE;
}

static void pass_time(ClientUser *user, gint64 duration_ms)
{
    ClientProtocol *protocol = protocol_of(user);
    gint64 end_ms = timers_now_ms(user->clock) + duration_ms;
    for (int i = 0; i < MOST_WAKINGS && timers_now_ms(user->clock) < end_ms; i++) {
        timers_set_now(user->clock, MIN(protocol_due_ms(protocol), end_ms));
        take_events(user);
    }
}

static void run_wait(void *user, const Step *step)
{
    pass_time(user, step_duration_ms(step));
}

static void run_ask(void *user, const Step *step)
{
    static const struct {
        const char *word;
        ClientRequest request;
    } requests[] = {
        {"play", {REQUEST_PLAY, .seek.seat = SEAT_NONE}},
        {"challenge",
         {REQUEST_PLAY, .seek = {&tictactoe_rules,
                                 {OPPONENT_NAMED, .name = "bob"},
                                 SEAT_SECOND,
                                 .clock = {MINUTE_MS, SECOND_MS}}}},
        {"again", {.kind = REQUEST_AGAIN}},
        {"accept", {REQUEST_ACCEPT, .name = "bob"}},
        {"decline", {REQUEST_DECLINE, .name = "bob"}},
        {"resign", {.kind = REQUEST_RESIGN}},
        {"watch", {REQUEST_WATCH, .match_id = 1}},
        {"follow", {.kind = REQUEST_WATCH}},
        {"unwatch", {.kind = REQUEST_UNWATCH}},
        {"who", {.kind = REQUEST_WHO}},
        {"quit", {.kind = REQUEST_QUIT}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        if (step_is(step, requests[i].word))
            protocol_request(protocol_of(user), &requests[i].request);
    }
}

static void run_move(void *data, const Step *step)
{
    ClientUser *user = data;
    ClientProtocol *protocol = protocol_of(user);
    Move move = game_find_move(user->game.rules, step->text);
    EXPECT(protocol_move(protocol, move) ||
               (user->is_in_match && user->seat == naive_turn(&user->game) &&
                naive_allows(&user->game, step->text)),
           "only a legal move of ours is sent");
}

static void run_dialect(void *data, const Step *step)
{
    ClientUser *user = data;
    g_autoptr(Dialect) dialect = step_dialect(step);
    if (dialect && !dialect->is_auto && !user->protocol && !user->options.dialect)
        user->options.dialect = g_steal_pointer(&dialect);
}

static void run_once(void *user, const Step *step)
{
    ((ClientUser *)user)->may_reconnect = FALSE;
}

static const StepKind kinds[] = {
    {"dialect", run_dialect}, /* DIALECT: before connecting, chooses the lab level. */
    {"once", run_once},       /* Before connecting: never connect again. */
    {"says", run_says},       /* LINE, from the host. */
    {"writes", run_writes},   /* BYTES, from the host. */
    {"floods", run_floods},   /* COUNT BYTES, from the host. */
    {"drops", run_drops},     /* The host closes; "for good" also refuses new connections. */
    {"wait", run_wait},       /* DURATION */
    {"ask", run_ask},         /* A request of the user's. */
    {"move", run_move},       /* MOVE, of the user's. */
    {0},
};

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(Timers) clock = timers_new();
    ClientUser user = {
        .clock = clock,
        .options = {.name = "ann",
                    .token = g_strdup(TOKEN),
                    .seek.seat = SEAT_NONE,
                    .trace = TRUE,
                    .reconnect_ms = 30 * (gint64)SECOND_MS},
        .may_reconnect = TRUE,
        .game = naive_start(&tictactoe_rules),
    };
    steps_run(bytes, size, kinds, take_events, &user);

    protocol_request(protocol_of(&user), &(ClientRequest){.kind = REQUEST_QUIT});
    take_events(&user);
    pass_time(&user, MINUTE_MS);
    EXPECT(user.is_closed, "quitting ends the client, whatever the host does");
    protocol_free(user.protocol);
    client_options_clear(&user.options);
}
