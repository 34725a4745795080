/* What the two levels' engines share. */
#pragma once

#include "client/engine.h"

typedef struct {
    size_t size; /* Of the level's struct, which opens with an Engine. */
    void (*init)(Engine *engine);
    void (*clear)(Engine *engine);
    void (*connected)(Engine *engine);
    /* Does the next thing that input or time calls for. Returns FALSE if there is none. */
    gboolean (*step)(Engine *engine);
    gint64 (*due_ms)(const Engine *engine);
    void (*request)(Engine *engine, const Request *request);
    /* It is legal, and our turn. */
    void (*move)(Engine *engine, Move move);
    /* Of an engine that is neither closing nor closed. */
    ClientState (*state)(const Engine *engine);
} EngineLevel;

extern const EngineLevel full_engine_level;
extern const EngineLevel lab_engine_level;

typedef struct QueuedEvent QueuedEvent;

struct Engine {
    const EngineLevel *level;
    ClientOptions options;
    gboolean may_redial;
    const Timers *clock;
    const EngineDriver *driver;
    void *data;

    GString *input;
    char *end_of_input; /* Why no more will come on this connection, or NULL. */
    gboolean has_dialled;
    gboolean has_connected;
    gint64 quit_by_ms; /* TIME_NEVER unless we are closing. */
    gboolean is_closed;

    GQueue events;
    QueuedEvent *taken;
    Standing standing;
};

gint64 engine_now_ms(const Engine *engine);
gboolean engine_is_closing(const Engine *engine);
/* Whether we hold a seat in a match that has not ended. */
gboolean engine_is_playing(const Engine *engine);

void engine_send(Engine *engine, const char *bytes, size_t length);
void engine_trace_received(Engine *engine, const char *bytes, size_t length);
/* Forgets this connection's input too. */
void engine_hang_up(Engine *engine);

/* Copies the event and all that it points to. Its text is made printable. */
void engine_emit(Engine *engine, ClientEvent event);
/* Whether such an event waits to be taken. */
gboolean engine_will_tell(const Engine *engine, ClientEventKind kind);
/* Hangs up, and emits CLIENT_CLOSED. */
void engine_close(Engine *engine, ClientEnd end, const char *format, ...) G_GNUC_PRINTF(3, 4);
void engine_close_refused(Engine *engine, ClientEnd end, Refusal refusal, const char *text);

/* Each changes the standing and emits the event for it. */
void engine_start_match(Engine *engine, const Match *match, Seat seat, gboolean is_rematch);
void engine_offer_turn(Engine *engine, gint64 time_ms);
void engine_play_move(Engine *engine, Move move);
void engine_end_match(Engine *engine, Reason reason, Seat winner, gboolean recorded);
