/* The full level's conversation: cutting lines, holding them while the player waits on us, and
 * the ways that it ends. */
#include "proto/full/full.h"

#include "core/director.h"

#include <string.h>

static void *create(Session *session)
{
    FullSession *full = g_new0(FullSession, 1);
    full->session = session;
    full->wants_comments = TRUE;
    return full;
}

static void destroy(void *data)
{
    FullSession *full = data;
    if (full->peer && full->is_quitting)
        peer_leave(full->peer, NULL);
    else if (full->peer)
        peer_drop(full->peer);
    g_free(full);
}

static void say_goodbye(void *data, const char *why)
{
    static const char restart_line[] = "bye restart=yes\n";
    FullSession *full = data;
    full_hint(full, why);
    if (!hub_is_suspended(session_hub(full->session))) {
        full_send_word(full, "bye");
        return;
    }
    const char *tournament = full->peer ? peer_tournament_name(full->peer) : NULL;
    if (tournament && full->wants_comments)
        full_comment(full, "your entry is kept: when the server is back, say hello and join %s",
                     tournament);
    else if (full->peer && peer_state(full->peer) == PEER_PLAYING)
        full_hint(full, "your match is kept: when the server is back, say hello with resume=");
    session_send(full->session, restart_line, sizeof restart_line - 1);
}

void full_on_event(void *data, const PeerEvent *event)
{
    FullSession *full = data;
    if (event->kind == EVENT_REPLACED || event->kind == EVENT_KICKED) {
        full->peer = NULL;
        session_set_peer(full->session, NULL);
        session_send_error(full->session, event->is_banned ? REFUSAL_BANNED : REFUSAL_REPLACED,
                           event->text ? event->text
                                       : "another connection has taken over your match");
        session_close(full->session);
        return;
    }
    if (event->kind != EVENT_NEWS)
        full_send_event(full, event);
    if (full->wants_comments)
        full_hint_event(full, event);
    if (full->was_held || event->kind == EVENT_OVER)
        session_wake(full->session);
}

static void run_line(FullSession *full, const char *bytes, size_t length)
{
    char text[LIMIT_LINE_BYTES + 1];
    if (length > 0 && bytes[length - 1] == '\r')
        length--;
    g_assert(length < sizeof text);
    memcpy(text, bytes, length);
    text[length] = '\0';

    g_autoptr(GError) error = NULL;
    Line line;
    if (strlen(text) != length)
        refuse(&error, REFUSAL_UNKNOWN_COMMAND, "the line holds a zero byte; send plain ASCII");
    else if (text[0] == '#')
        return;
    else if (!line_parse(text, &line))
        refuse(&error, REFUSAL_BAD_ARGUMENT, "too many arguments");
    else if (*line.word)
        full_run_command(full, &line, &error);
    if (error)
        session_send_error(full->session, (Refusal)error->code, error->message);
}

/* Whether the next line runs now, although the player is held. */
static gboolean interrupts(FullSession *full, const PendingInput *input)
{
    gint64 wait_ms = peer_ms_until_interrupt(full->peer);
    const char *end = memchr(input->bytes, '\n', MIN(input->length, LIMIT_LINE_BYTES));
    if (wait_ms == TIME_NEVER || !end)
        return FALSE;
    if (wait_ms > 0) {
        session_wake_after(full->session, wait_ms);
        return FALSE;
    }
    g_autofree char *text = g_strndup(input->bytes, (size_t)(end - input->bytes));
    Line line;
    return line_parse(g_strchomp(text), &line) && full_may_interrupt(&line);
}

static gboolean step(void *data, const PendingInput *input)
{
    FullSession *full = data;
    full->was_held = full->peer && peer_is_held(full->peer);
    if (full->was_held && !interrupts(full, input))
        return FALSE;
    if (full->is_quitting) {
        full_send_stats(full);
        full_send_word(full, "bye");
        session_close(full->session);
        return FALSE;
    }

    const char *end = memchr(input->bytes, '\n', input->length);
    if (!end && !input->has_ended)
        return FALSE;
    if (input->length == 0) {
        session_close(full->session);
        return FALSE;
    }
    /* The last line may lack its end. */
    size_t length = end ? (size_t)(end - input->bytes) : input->length;
    session_consume(full->session, end ? length + 1 : length);
    run_line(full, input->bytes, length);
    return TRUE;
}

const ProtocolHandler full_handler = {
    .create = create,
    .step = step,
    .say_goodbye = say_goodbye,
    .destroy = destroy,
};
