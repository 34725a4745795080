/* A client's side of either protocol level, with no I/O: bytes and requests in, bytes and events
 * out. client.c drives it over a socket; tests and fuzzers drive it by hand. After any call, and at
 * engine_due_ms(), take events until there are none. */
#pragma once

#include "base/timers.h"
#include "client/event.h"
#include "client/options.h"

typedef struct Engine Engine;

/* Only dial() may call back into the engine, with its answer. */
typedef struct {
    /* Answered by engine_connected() or engine_disconnected(). */
    void (*dial)(void *data);
    /* Drops the connection or the attempt at one, if there is either. No answer. */
    void (*hang_up)(void *data);
    /* One message, which should be one write. */
    void (*send)(void *data, const char *bytes, size_t length);
    void (*trace)(void *data, const char *line); /* Only when tracing. */
} EngineDriver;

typedef enum {
    REQUEST_NONE,
    REQUEST_PLAY, /* seek */
    REQUEST_AGAIN,
    REQUEST_ACCEPT,  /* name */
    REQUEST_DECLINE, /* name */
    REQUEST_CANCEL,
    REQUEST_RESIGN,
    REQUEST_WATCH, /* match_id */
    REQUEST_UNWATCH,
    REQUEST_WHO,
    REQUEST_QUIT,
} RequestKind;

typedef struct {
    RequestKind kind;
    Seek seek;
    char name[NAME_SIZE];
    guint64 match_id;
} Request;

/* All that an engine knows of the play. */
typedef struct {
    char name[NAME_SIZE];
    gboolean has_match;
    Match match;
    Seat seat;
    gboolean is_to_move;
    SeriesStats series;
    Tally totals;
} Standing;

/* It only reads the clock. Unless it may redial, it dials once. */
Engine *engine_new(const ClientOptions *options, gboolean may_redial, const Timers *clock,
                   const EngineDriver *driver, void *data);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

void engine_connected(Engine *engine);
/* The dial failed, or the connection ended. */
void engine_disconnected(Engine *engine, const char *why);
/* What arrived in one read. */
void engine_feed(Engine *engine, const char *bytes, size_t length);

void engine_request(Engine *engine, const Request *request);
/* Returns why the move cannot be made, or NULL. */
const char *engine_move(Engine *engine, Move move);

/* NULL when there is nothing to tell. The event lasts until the next one is taken. */
const ClientEvent *engine_next_event(Engine *engine);
/* When time alone will give it something to do, or TIME_NEVER. */
gint64 engine_due_ms(const Engine *engine);

ClientState engine_state(const Engine *engine);
const Standing *engine_standing(const Engine *engine);
