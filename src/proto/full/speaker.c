/* The full level's conversation: cutting lines, holding them while the player waits on us, and
 * the ways that it ends. */
#include "proto/full/full.h"

#include <string.h>

static void *create(Session *session)
{
    FullSpeaker *speaker = g_new0(FullSpeaker, 1);
    speaker->session = session;
    speaker->wants_comments = TRUE;
    return speaker;
}

static Peer *take_peer(FullSpeaker *speaker)
{
    session_set_peer(speaker->session, NULL);
    return g_steal_pointer(&speaker->peer);
}

static void destroy(void *data)
{
    FullSpeaker *speaker = data;
    if (speaker->peer && speaker->is_quitting)
        peer_leave(speaker->peer, NULL);
    else if (speaker->peer)
        peer_drop(speaker->peer);
    g_free(speaker);
}

static void say_goodbye(void *speaker, const char *why)
{
    full_hint(speaker, why);
    full_send_word(speaker, "bye");
}

void full_on_event(void *data, const PeerEvent *event)
{
    FullSpeaker *speaker = data;
    if (event->kind == EVENT_REPLACED || event->kind == EVENT_KICKED) {
        take_peer(speaker);
        session_send_error(speaker->session, REFUSAL_REPLACED,
                           event->text ? event->text : "another connection has resumed your seat");
        session_close(speaker->session);
        return;
    }
    full_send_event(speaker, event);
    if (speaker->wants_comments)
        full_hint_event(speaker, event);
    if (speaker->was_held || event->kind == EVENT_OVER)
        session_wake(speaker->session);
}

static void run_line(FullSpeaker *speaker, const char *bytes, size_t length)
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
        full_run_command(speaker, &line, &error);
    if (error)
        session_send_error(speaker->session, (Refusal)error->code, error->message);
}

static gboolean step(void *data, const PendingInput *input)
{
    FullSpeaker *speaker = data;
    speaker->was_held = speaker->peer && peer_is_held(speaker->peer);
    if (speaker->was_held)
        return FALSE;
    if (speaker->is_quitting) {
        full_send_stats(speaker);
        full_send_word(speaker, "bye");
        session_close(speaker->session);
        return FALSE;
    }

    const char *end = memchr(input->bytes, '\n', input->length);
    if (!end && !input->has_ended)
        return FALSE;
    if (input->length == 0) {
        session_close(speaker->session);
        return FALSE;
    }
    /* The last line may lack its end. */
    size_t length = end ? (size_t)(end - input->bytes) : input->length;
    session_consume(speaker->session, end ? length + 1 : length);
    run_line(speaker, input->bytes, length);
    return TRUE;
}

const ProtocolHandler full_handler = {
    .create = create,
    .step = step,
    .say_goodbye = say_goodbye,
    .destroy = destroy,
};
