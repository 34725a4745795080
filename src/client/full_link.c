/* Keeping a connection at the full level: the greeting, lines, pings and resuming. */
#include "client/full.h"

#include "base/text.h"

#include <string.h>

#define LAB_ADVICE "if it is a lab program, give its --dialect, such as digits1"

static void full_init(Engine *engine)
{
    Full *full = (Full *)engine;
    full->due_ms = full->give_up_at_ms = TIME_NEVER;
}

static void full_clear(Engine *engine)
{
    g_free(((Full *)engine)->resume);
}

static void enter(Full *full, Link link, gint64 wait_ms)
{
    full->link = link;
    full->is_pinging = FALSE;
    full->due_ms = wait_ms == TIME_NEVER ? TIME_NEVER : engine_now_ms(&full->engine) + wait_ms;
}

static void full_connected(Engine *engine)
{
    Full *full = (Full *)engine;
    full_send_hello(full);
    enter(full, LINK_GREETING, LIMIT_WELCOME_MS);
}

void full_lose_link(Full *full, const char *why)
{
    Engine *engine = &full->engine;
    if (engine_is_closing(engine)) {
        engine_close(engine, CLIENT_END_QUIT, "goodbye");
        return;
    }
    if (!engine->may_redial || !full->was_welcomed) {
        engine_close(engine, CLIENT_END_LOST, "%s%s", why,
                     full->was_welcomed ? "" : " before any welcome; " LAB_ADVICE);
        return;
    }
    if (full->give_up_at_ms == TIME_NEVER) {
        full->give_up_at_ms = engine_now_ms(engine) + LIMIT_RECONNECT_MS;
        full->rest_ms = LIMIT_FIRST_REST_MS;
        engine_emit(engine, (ClientEvent){.kind = CLIENT_RECONNECTING, .text = why});
    } else if (engine_now_ms(engine) >= full->give_up_at_ms) {
        engine_close(engine, CLIENT_END_LOST, "gave up reconnecting after %d s: %s",
                     LIMIT_RECONNECT_MS / SECOND_MS, why);
        return;
    }
    engine_hang_up(engine);
    full->is_wish_heard = full->is_move_unanswered = full->may_again_bounce = FALSE;
    enter(full, LINK_RESTING, full->rest_ms);
    full->rest_ms = MIN(2 * full->rest_ms, LIMIT_LONGEST_REST_MS);
}

static void reject_greeting(Full *full)
{
    Engine *engine = &full->engine;
    GString *input = engine->input;
    engine_trace_received(engine, input->str, input->len);
    if (engine->options.token)
        g_string_replace(input, engine->options.token, "***", 0);
    g_autofree char *quoted = text_quote(input->str, (gssize)input->len);
    if (g_str_has_prefix(input->str, "HTTP/"))
        engine_close(engine, CLIENT_END_GARBLED,
                     "that port speaks HTTP; players use the game port, %d by default",
                     DEFAULT_GAME_PORT);
    else
        engine_close(engine, CLIENT_END_LAB_HOST, "the host answered %s, not a welcome; %s", quoted,
                     LAB_ADVICE);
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

static void hear_welcome(Full *full, const Line *line)
{
    Engine *engine = &full->engine;
    const char *name = line_field(line, "name");
    const char *resume = line_field(line, "resume");
    if (name && name_is_well_formed(name))
        g_strlcpy(engine->standing.name, name, NAME_SIZE);
    full->is_forgotten |= full->was_welcomed && !full->resume;
    g_free(full->resume);
    full->resume = resume && is_secret(resume) ? g_strdup(resume) : NULL;

    if (full->was_welcomed) {
        full->was_match_replayed = FALSE;
        enter(full, LINK_CATCHING_UP, LIMIT_SILENCE_MS);
        full_send_ping(full);
        return;
    }
    full->was_welcomed = TRUE;
    enter(full, LINK_UP, LIMIT_SILENCE_MS);
    full_repeat_wish(full);
    engine_emit(engine, (ClientEvent){.kind = CLIENT_WELCOMED, .name = engine->standing.name});
}

static void hear_refused_hello(Full *full, const Line *line)
{
    ClientEvent refused = full_read_refusal(line);
    gboolean may_pass =
        refused.refusal == REFUSAL_SERVER_FULL || refused.refusal == REFUSAL_UNAVAILABLE;
    if (refused.refusal == REFUSAL_BAD_TOKEN && full->resume) {
        /* The host has restarted, or kept our seat long enough: come back as a newcomer. */
        g_clear_pointer(&full->resume, g_free);
        full->rest_ms = 0;
        full_lose_link(full, refused.text);
        full->rest_ms = LIMIT_FIRST_REST_MS;
    } else if (full->was_welcomed && may_pass) {
        full_lose_link(full, refused.text);
    } else {
        gboolean lacks_token = refused.refusal == REFUSAL_BAD_TOKEN && !full->engine.options.token;
        g_autofree char *text = g_strconcat("the host refused us: ", refused.text,
                                            lacks_token ? " (see --token-file)" : "", NULL);
        engine_close_refused(&full->engine, CLIENT_END_REFUSED, refused.refusal, text);
    }
}

static void hear_line(Full *full, char *text, size_t length)
{
    if (*text == '#') {
        if (full->link != LINK_GREETING)
            engine_emit(&full->engine, (ClientEvent){.kind = CLIENT_COMMENT,
                                                     .text = text + (text[1] == ' ' ? 2 : 1)});
        return;
    }
    g_autofree char *quoted = text_quote(text, (gssize)length);
    Line line;
    line_parse(text, &line);
    if (full->link == LINK_GREETING && strcmp(line.word, "welcome") == 0) {
        hear_welcome(full, &line);
    } else if (full->link == LINK_GREETING && strcmp(line.word, "error") == 0) {
        hear_refused_hello(full, &line);
    } else if (full->link == LINK_CATCHING_UP && strcmp(line.word, "pong") == 0) {
        full->give_up_at_ms = TIME_NEVER;
        enter(full, LINK_UP, LIMIT_SILENCE_MS);
        full_finish_catching_up(full);
    } else {
        full_hear(full, &line, quoted);
    }
}

static gboolean read_line(Full *full)
{
    Engine *engine = &full->engine;
    GString *input = engine->input;
    if (full->link == LINK_GREETING && !could_be_greeting(input)) {
        reject_greeting(full);
        return TRUE;
    }
    const char *end = memchr(input->str, '\n', input->len);
    size_t length = end ? (size_t)(end - input->str) : input->len;
    if (length > LIMIT_HOST_LINE_BYTES) {
        engine_close(engine, CLIENT_END_GARBLED, "the host sent a line of more than %d bytes",
                     LIMIT_HOST_LINE_BYTES);
        return TRUE;
    }
    if (!end)
        return FALSE;

    engine_trace_received(engine, input->str, length + 1);
    size_t text_length = length - (length > 0 && end[-1] == '\r');
    g_autofree char *text = g_memdup2(input->str, text_length + 1);
    text[text_length] = '\0';
    g_string_erase(input, 0, (gssize)length + 1);
    if (full->link != LINK_GREETING)
        enter(full, full->link, LIMIT_SILENCE_MS);
    hear_line(full, text, text_length);
    return TRUE;
}

static void on_due(Full *full)
{
    Engine *engine = &full->engine;
    if (full->link == LINK_RESTING) {
        enter(full, LINK_DIALLING, TIME_NEVER);
        engine->driver->dial(engine->data);
    } else if (!full->was_welcomed) {
        engine_close(engine, CLIENT_END_LAB_HOST, "the host sent no welcome in %d s; %s",
                     LIMIT_WELCOME_MS / SECOND_MS, LAB_ADVICE);
    } else if (full->link != LINK_UP || (full->is_pinging && engine->may_redial)) {
        full_lose_link(full, "the host has gone silent");
    } else {
        /* This also keeps the host from closing the connection as idle. */
        full_send_ping(full);
        enter(full, LINK_UP, LIMIT_SILENCE_MS);
        full->is_pinging = TRUE;
    }
}

static gboolean full_step(Engine *engine)
{
    Full *full = (Full *)engine;
    if (read_line(full))
        return TRUE;
    if (engine->end_of_input)
        full_lose_link(full, engine->end_of_input);
    else if (engine_now_ms(engine) >= full->due_ms)
        on_due(full);
    else
        return FALSE;
    return TRUE;
}

static gint64 full_due_ms(const Engine *engine)
{
    return ((const Full *)engine)->due_ms;
}

static ClientState full_state(const Engine *engine)
{
    const Full *full = (const Full *)engine;
    if (full->link < LINK_CATCHING_UP)
        return CLIENT_IS_CONNECTING;
    if (engine_is_playing(engine))
        return CLIENT_IS_PLAYING;
    if (full->wish.kind == REQUEST_WATCH)
        return CLIENT_IS_WATCHING;
    return full->wish.kind == REQUEST_NONE ? CLIENT_IS_IDLE : CLIENT_IS_WAITING;
}

const EngineLevel full_engine_level = {
    .size = sizeof(Full),
    .init = full_init,
    .clear = full_clear,
    .connected = full_connected,
    .step = full_step,
    .due_ms = full_due_ms,
    .request = full_request,
    .move = full_move,
    .state = full_state,
};
