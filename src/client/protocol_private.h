/* The parts of ClientProtocol that the full level and the lab level share. */
#pragma once

#include "client/protocol.h"

typedef struct {
    size_t size; /* Of the level's struct, whose first member must be a ClientProtocol. */
    void (*init)(ClientProtocol *protocol);
    void (*clear)(ClientProtocol *protocol);
    void (*connected)(ClientProtocol *protocol);
    /* Does the next thing that input or time calls for. Returns FALSE if there is none. */
    gboolean (*step)(ClientProtocol *protocol);
    void (*request)(ClientProtocol *protocol, const ClientRequest *request);
    /* The caller has checked that the move is legal and that it is our turn. */
    void (*move)(ClientProtocol *protocol, Move move);
    /* Not called once the client is closing or closed. */
    ClientState (*state)(const ClientProtocol *protocol);
} ClientLevel;

extern const ClientLevel full_client_level;
extern const ClientLevel lab_client_level;

typedef struct QueuedEvent QueuedEvent;

struct ClientProtocol {
    const ClientLevel *level;
    ClientOptions options;
    gboolean may_reconnect;
    const Timers *clock;
    const ClientTransport *transport;
    void *data;

    GString *input;
    char *end_of_input; /* Why no more will come on this connection, or NULL. */
    gboolean has_started;
    gboolean has_connected;
    gint64 due_ms;     /* When the level must step again, even without input. */
    gint64 quit_by_ms; /* TIME_NEVER unless we are closing. */
    gboolean is_closed;

    GQueue events;
    QueuedEvent *taken;
    PlayState play;
};

gint64 protocol_now_ms(const ClientProtocol *protocol);
gboolean protocol_is_closing(const ClientProtocol *protocol);
/* Whether we hold a seat in a match that has not ended. */
gboolean protocol_is_playing(const ClientProtocol *protocol);

void protocol_send(ClientProtocol *protocol, const char *bytes, size_t length);
void protocol_trace_received(ClientProtocol *protocol, const char *bytes, size_t length);
/* Forgets this connection's input too. */
void protocol_drop_connection(ClientProtocol *protocol);

/* Copies the event and all that it points to. Its text is made printable. */
void protocol_emit(ClientProtocol *protocol, ClientEvent event);
/* Whether such an event waits to be taken. */
gboolean protocol_has_queued(const ClientProtocol *protocol, ClientEventKind kind);
/* Hangs up, and emits CLIENT_CLOSED. */
void protocol_close(ClientProtocol *protocol, ClientEnd end, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void protocol_close_refused(ClientProtocol *protocol, ClientEnd end, Refusal refusal,
                            const char *text);

/* Each updates the PlayState and emits the matching event. */
void protocol_start_match(ClientProtocol *protocol, const Match *match, Seat seat,
                          gboolean is_rematch);
void protocol_offer_turn(ClientProtocol *protocol, gint64 time_ms);
void protocol_play_move(ClientProtocol *protocol, Move move);
void protocol_rewind(ClientProtocol *protocol, int n_moves);
void protocol_end_match(ClientProtocol *protocol, Reason reason, Seat winner, gboolean recorded);
