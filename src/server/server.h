/* The hub, the network, the house's searches, the store and the web, wired together on the
 * thread-default main context. noughtsd and `noughts host` embed it. */
#pragma once

#include "net/tls.h"
#include "proto/lab/lab_name.h"
#include "proto/lab_codes.h"
#include "proto/session.h"
#include "store/store.h"
#include "web/web.h"

typedef struct Server Server;

typedef struct {
    HubSettings hub;
    Dialect *dialect; /* Of the lab level on shared ports. The server takes a reference. */
    char host_name[HOST_NAME_SIZE]; /* For lab clients; empty for player1. */
    const GameRules *default_game;  /* For a `play` that names none. */
    guint64 max_connections;        /* 0 for as many as the descriptor limit allows. */
    guint64 max_per_address;
    TlsCertificate *certificate; /* For shared ports, or NULL. The server takes a reference. */
    WebAccess access;            /* Its requires_tls holds for shared ports too. */
    guint64 seed;
    gboolean trace;
} ServerSettings;

/* Restores the matches that the state directory holds; with none, the store is a temporary one.
 * Raises the process's descriptor limit. */
Server *server_new(const ServerSettings *settings, const char *state_dir, GError **error);

/* Saves live matches for the next start, or aborts them if the store is temporary. It tells the
 * players, saves what it can within LIMIT_SHUTDOWN_MS, and frees the server. It runs the main
 * context meanwhile, so call it after the main loop has returned. The error says what could not be
 * saved. */
gboolean server_close(Server *server, GError **error);

/* All but the seed. Connections keep the dialect that they began with. */
void server_configure(Server *server, const ServerSettings *settings);

/* Each takes the listening socket, even on failure. With a dialect the port serves the lab level
 * alone; without, both levels. Open the game's port before HTTP, whose page shows it. */
gboolean server_listen(Server *server, int fd, Dialect *lab_dialect, GError **error);
gboolean server_serve_http(Server *server, int fd, GError **error);

/* With hub.house_is_person: a socket that speaks the full level, on which `hello player1` is
 * allowed. Each joiner arrives there as a `challenge`. Returns -1 on failure. */
int server_open_host_seat(Server *server, GError **error);

/* Starts no more matches, and calls back once the last is over and saved. */
typedef void (*ServerDrainedFunc)(void *data);
void server_drain(Server *server, ServerDrainedFunc drained, void *data);
void server_cancel_drain(Server *server);

/* The target is from ban_target_parse(), and saving it is left to the caller. A ban sends its
 * players away, and returns how many were connected. */
guint server_ban(Server *server, const char *target);
void server_unban(Server *server, const char *target);

const ServerMetrics *server_metrics(Server *server);
/* The limit in force: the setting, or less if descriptors are short. */
guint server_max_connections(const Server *server);
Hub *server_hub(const Server *server);
LabCodes *server_lab_codes(const Server *server);
Store *server_store(const Server *server);
