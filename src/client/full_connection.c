/* Keeping a connection at the full level: the greeting, lines, pings and resuming. */
#include "client/full_private.h"

#include "base/duration.h"
#include "base/text.h"
#include "games/registry.h"

#include <string.h>

#define LAB_ADVICE "if it is a lab program, give its --dialect, such as digits1"

static void full_init(ClientProtocol *protocol)
{
    FullClient *full = (FullClient *)protocol;
    full->protocol.due_ms = full->give_up_at_ms = TIME_NEVER;
}

static void full_clear(ClientProtocol *protocol)
{
    FullClient *full = (FullClient *)protocol;
    g_free(full->resume);
    g_free(full->deferred_line);
}

static void enter(FullClient *full, FullPhase phase, gint64 wait_ms)
{
    full->phase = phase;
    full->is_pinging = FALSE;
    full->protocol.due_ms =
        wait_ms == TIME_NEVER ? TIME_NEVER : protocol_now_ms(&full->protocol) + wait_ms;
}

static void full_connected(ClientProtocol *protocol)
{
    FullClient *full = (FullClient *)protocol;
    full_send_hello(full);
    enter(full, FULL_GREETING, LIMIT_WELCOME_MS);
}

void full_reconnect(FullClient *full, const char *why)
{
    ClientProtocol *protocol = &full->protocol;
    if (protocol_is_closing(protocol)) {
        protocol_close(protocol, CLIENT_END_QUIT, "goodbye");
        return;
    }
    if (!protocol->may_reconnect || !full->was_welcomed) {
        protocol_close(protocol, CLIENT_END_LOST, "%s%s", why,
                       full->was_welcomed ? "" : " before any welcome; " LAB_ADVICE);
        return;
    }
    if (full->give_up_at_ms == TIME_NEVER) {
        full->give_up_at_ms = protocol_now_ms(protocol) + protocol->options.reconnect_ms;
        full->backoff_ms = LIMIT_FIRST_REST_MS;
        protocol_emit(protocol, (ClientEvent){.kind = CLIENT_RECONNECTING, .text = why});
    } else if (protocol_now_ms(protocol) >= full->give_up_at_ms) {
        g_autofree char *time = duration_format(protocol->options.reconnect_ms);
        protocol_close(protocol, CLIENT_END_LOST, "gave up reconnecting after %s: %s", time, why);
        return;
    }
    protocol_drop_connection(protocol);
    full->is_pending_sent = full->is_move_unanswered = full->may_again_fail = FALSE;
    enter(full, FULL_BACKING_OFF, full->backoff_ms);
    full->backoff_ms = MIN(2 * full->backoff_ms, LIMIT_LONGEST_REST_MS);
}

static void reject_greeting(FullClient *full)
{
    ClientProtocol *protocol = &full->protocol;
    GString *input = protocol->input;
    protocol_trace_received(protocol, input->str, input->len);
    if (protocol->options.token)
        g_string_replace(input, protocol->options.token, "***", 0);
    g_autofree char *quoted = text_quote(input->str, (gssize)input->len);
    if (g_str_has_prefix(input->str, "HTTP/"))
        protocol_close(protocol, CLIENT_END_GARBLED,
                       "that port speaks HTTP; players use the game port, %d by default",
                       DEFAULT_GAME_PORT);
    else
        protocol_close(protocol, CLIENT_END_LAB_HOST, "the host answered %s, not a welcome; %s",
                       quoted, LAB_ADVICE);
}

/* A lab host sends no line end, so its answer is judged by how it starts. */
static gboolean could_be_greeting(const GString *input)
{
    static const char *const openings[] = {"welcome version=", "error code=", "bye", "#"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (memcmp(input->str, openings[i], MIN(input->len, strlen(openings[i]))) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_secret(const char *text)
{
    size_t length = 0;
    while (g_ascii_isgraph(text[length]))
        length++;
    return !text[length] && length > 0 && length <= LIMIT_RESUME_SECRET_BYTES;
}

static gboolean lists_newer_game(const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, ",", -1);
    for (char **name = each; *name; name++) {
        const GameRules *rules = games_find(*name);
        if (rules && !games_was_in_first_release(rules))
            return TRUE;
    }
    return FALSE;
}

static void on_welcome(FullClient *full, const Line *line)
{
    ClientProtocol *protocol = &full->protocol;
    const char *name = line_field(line, "name");
    const char *resume = line_field(line, "resume");
    if (name && name_is_well_formed(name))
        g_strlcpy(protocol->play.name, name, NAME_SIZE);
    if (full->was_welcomed && !full->resume) {
        full->is_forgotten = TRUE;
        /* A host with new state counts from 1 again. A tournament keeps our seat without a code. */
        if (!*protocol->options.tournament)
            full->last_played_id = 0;
    }
    g_free(full->resume);
    full->resume = resume && is_secret(resume) ? g_strdup(resume) : NULL;
    full->has_newer_games = lists_newer_game(line_field(line, "games") ?: "");

    full_send_join(full);
    if (full->was_welcomed) {
        enter(full, FULL_CATCHING_UP, LIMIT_SILENCE_MS);
        full_begin_catching_up(full);
        return;
    }
    full->was_welcomed = TRUE;
    enter(full, FULL_READY, LIMIT_SILENCE_MS);
    full_send_pending(full);
    protocol_emit(protocol, (ClientEvent){.kind = CLIENT_WELCOMED, .name = protocol->play.name});
}

static void on_refused_hello(FullClient *full, const Line *line)
{
    ClientEvent refused = full_read_refusal(line);
    /* A code that we do not know also reads as unavailable, but may be for good. */
    gboolean is_temporary = refused.refusal == REFUSAL_SERVER_FULL ||
                            g_strcmp0(line_field(line, "code"), "unavailable") == 0;
    if (refused.refusal == REFUSAL_BAD_TOKEN && full->resume) {
        /* The host has lost our seat, or kept it long enough: come back as a newcomer. */
        g_clear_pointer(&full->resume, g_free);
        full->backoff_ms = 0;
        full_reconnect(full, refused.text);
        full->backoff_ms = LIMIT_FIRST_REST_MS;
    } else if (full->was_welcomed && is_temporary) {
        full_reconnect(full, refused.text);
    } else {
        gboolean lacks_token =
            refused.refusal == REFUSAL_BAD_TOKEN && !full->protocol.options.token;
        g_autofree char *text = g_strconcat("the host refused the connection: ", refused.text,
                                            lacks_token ? " (see --token-file)" : "", NULL);
        protocol_close_refused(&full->protocol, CLIENT_END_REFUSED, refused.refusal, text);
    }
}

static void on_line(FullClient *full, char *text, size_t length)
{
    if (*text == '#') {
        if (full->phase != FULL_GREETING)
            protocol_emit(&full->protocol, (ClientEvent){.kind = CLIENT_COMMENT,
                                                         .text = text + (text[1] == ' ' ? 2 : 1)});
        return;
    }
    g_autofree char *quoted = text_quote(text, (gssize)length);
    g_autofree char *unparsed = full->phase == FULL_CATCHING_UP ? g_strdup(text) : NULL;
    Line line;
    line_parse(text, &line);
    if (full->phase == FULL_GREETING && strcmp(line.word, "welcome") == 0) {
        on_welcome(full, &line);
    } else if (full->phase == FULL_GREETING && strcmp(line.word, "error") == 0) {
        on_refused_hello(full, &line);
    } else if (full->phase == FULL_CATCHING_UP &&
               (full_end_missed_match_before(full, &line) || full_rewind_before(full, &line))) {
        full->deferred_line = g_steal_pointer(&unparsed);
    } else if (full->phase == FULL_CATCHING_UP && strcmp(line.word, "pong") == 0) {
        full->give_up_at_ms = TIME_NEVER;
        enter(full, FULL_READY, LIMIT_SILENCE_MS);
        full_finish_catching_up(full);
    } else {
        full_handle_line(full, &line, quoted);
    }
}

static gboolean read_line(FullClient *full)
{
    ClientProtocol *protocol = &full->protocol;
    GString *input = protocol->input;
    if (full->deferred_line) {
        g_autofree char *deferred = g_steal_pointer(&full->deferred_line);
        on_line(full, deferred, strlen(deferred));
        return TRUE;
    }
    if (full->phase == FULL_GREETING && !could_be_greeting(input)) {
        reject_greeting(full);
        return TRUE;
    }
    const char *end = memchr(input->str, '\n', input->len);
    size_t length = end ? (size_t)(end - input->str) : input->len;
    if (length > LIMIT_HOST_LINE_BYTES) {
        protocol_close(protocol, CLIENT_END_GARBLED, "the host sent a line of more than %d bytes",
                       LIMIT_HOST_LINE_BYTES);
        return TRUE;
    }
    if (!end)
        return FALSE;

    protocol_trace_received(protocol, input->str, length + 1);
    size_t text_length = length - (length > 0 && end[-1] == '\r');
    g_autofree char *text = g_memdup2(input->str, text_length + 1);
    text[text_length] = '\0';
    g_string_erase(input, 0, (gssize)length + 1);
    if (full->phase != FULL_GREETING)
        enter(full, full->phase, LIMIT_SILENCE_MS);
    on_line(full, text, text_length);
    return TRUE;
}

static void on_due(FullClient *full)
{
    ClientProtocol *protocol = &full->protocol;
    if (full->phase == FULL_BACKING_OFF) {
        enter(full, FULL_CONNECTING, TIME_NEVER);
        protocol->transport->connect(protocol->data);
    } else if (!full->was_welcomed) {
        protocol_close(protocol, CLIENT_END_LAB_HOST, "the host sent no welcome in %d s; %s",
                       LIMIT_WELCOME_MS / SECOND_MS, LAB_ADVICE);
    } else if (full->phase != FULL_READY || (full->is_pinging && protocol->may_reconnect)) {
        full_reconnect(full, "the host has gone silent");
    } else {
        full_check_renewal(full);
        /* This also keeps the host from closing the connection as idle. */
        full_send_ping(full);
        enter(full, FULL_READY, LIMIT_SILENCE_MS);
        full->is_pinging = TRUE;
    }
}

static gboolean full_step(ClientProtocol *protocol)
{
    FullClient *full = (FullClient *)protocol;
    if (read_line(full))
        return TRUE;
    if (protocol->end_of_input)
        full_reconnect(full, protocol->end_of_input);
    else if (protocol_now_ms(protocol) >= full->protocol.due_ms)
        on_due(full);
    else
        return FALSE;
    return TRUE;
}

static ClientState full_state(const ClientProtocol *protocol)
{
    const FullClient *full = (const FullClient *)protocol;
    if (full->phase < FULL_CATCHING_UP)
        return CLIENT_IS_CONNECTING;
    if (protocol_is_playing(protocol))
        return CLIENT_IS_PLAYING;
    if (full->pending.kind == REQUEST_WATCH)
        return CLIENT_IS_WATCHING;
    return full->pending.kind == REQUEST_NONE ? CLIENT_IS_IDLE : CLIENT_IS_WAITING;
}

const ClientLevel full_client_level = {
    .size = sizeof(FullClient),
    .init = full_init,
    .clear = full_clear,
    .connected = full_connected,
    .step = full_step,
    .request = full_request,
    .move = full_move,
    .state = full_state,
};
