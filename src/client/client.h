/* The connection library of every client program: typed calls in, events out, the same at the full
 * level and at the lab level. It keeps the match and the statistics, and resumes a broken
 * connection by itself.
 *
 *     CLIENT_WELCOMED -> client_play()
 *     CLIENT_TURN     -> client_move()
 *     CLIENT_OVER     -> client_again() or client_quit()
 *     CLIENT_CLOSED   -> client_free()
 *
 * At the lab level there is one opponent and one game: client_play() ignores its seek, and what
 * that level cannot say (watching, challenges, resigning) is answered by CLIENT_REFUSED. Where the
 * dialect has the host move first, the host decides on a rematch: CLIENT_OFFER or CLIENT_LEFT. */
#pragma once

#include "client/event.h"
#include "client/options.h"
#include "net/reactor.h"

typedef struct Client Client;

/* Called only by the main loop, never from inside a client_ function. It may make any call,
 * client_free() included. The event lasts until it returns. */
typedef void (*ClientListener)(void *data, const ClientEvent *event);

/* Returns at once; a failure to connect is a CLIENT_CLOSED. Copies what it needs of the options.
 * The reactor must run on the thread-default main context. */
Client *client_connect(Reactor *reactor, const ClientOptions *options, ClientListener listener,
                       void *data);

/* The same over a connected socket, which it takes. It cannot reconnect. */
Client *client_adopt(Reactor *reactor, int fd, const ClientOptions *options,
                     ClientListener listener, void *data);

/* Closes at once. No event follows. */
void client_free(Client *client);

/* A seek with NULL rules leaves the game to the host. */
void client_play(Client *client, const Seek *seek);
/* Asks for a rematch, or agrees to one. */
void client_again(Client *client);
void client_accept(Client *client, const char *name);
void client_decline(Client *client, const char *name);

/* Returns why the move cannot be made, or NULL once it is sent. The board changes with
 * CLIENT_MOVED. Takes any value, MOVE_NONE included. */
const char *client_move(Client *client, Move move);
void client_resign(Client *client);

/* An id of 0 follows one live match after another. */
void client_watch(Client *client, guint64 match_id);
void client_unwatch(Client *client);
void client_who(Client *client);

/* Gives up any match, says goodbye and closes. CLIENT_CLOSED follows within a few seconds, in
 * every state, and perhaps a CLIENT_OVER before it. */
void client_quit(Client *client);

ClientState client_state(const Client *client);
gboolean client_is_lab(const Client *client);
/* As the host spells it, once we are welcomed. */
const char *client_name(const Client *client);

/* The match being played or watched, else the latest, else NULL. At the lab level the ids count
 * from 1. Its clocks are as of the start or the latest move, and its dates are not kept. */
const Match *client_match(const Client *client);
/* In that match; SEAT_NONE for a watcher. */
Seat client_seat(const Client *client);
/* Between CLIENT_TURN and client_move(). */
gboolean client_is_to_move(const Client *client);

/* A sentence on a CLIENT_FINISHED. */
char *client_describe_finish(const char *name, const char *tournament, const ClientEvent *event);

/* Of the current or latest series. */
const SeriesStats *client_stats(const Client *client);
