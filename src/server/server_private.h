/* The server's state, and the calls between its files. Private to this folder. */
#pragma once

#include "ai/search_pool.h"
#include "net/reactor.h"
#include "proto/lab/notices.h"
#include "server/name_lookup.h"
#include "server/server.h"
#include "store/saved_series.h"

#include <sys/socket.h>

typedef struct ClientChecks ClientChecks;

struct Server {
    ServerSettings settings;
    GMainContext *context;
    Reactor *reactor;
    Hub *hub;
    LabCodes *lab_codes;
    SearchPool *searches;
    NameLookup *names;
    Store *store;
    gboolean is_store_temporary;
    gboolean is_store_damaged;
    SavedChanges *unsent_changes;
    Web *web;
    GSource *browsers; /* NULL without the web. */
    ServerMetrics metrics;
    Rng session_seeds;
    LabNotices lab_notices;

    GPtrArray *ports;
    Address game_address; /* Of the first port. */
    GQueue connections;
    GQueue on_trial; /* Those of them that may stay only by taking back a held seat. */
    GQueue refused;
    ClientChecks *checks;
    GHashTable *connections_by_origin; /* Origin to a count. */
    guint descriptor_limit;

    ServerDrainedFunc drained;
    void *drained_data;
    Timer last_answer; /* Runs while a drain waits only for students. */
};

/* callbacks.c: the calls that the hub, the store and the searches make to the server. */
extern const HubDriver server_hub_driver;
extern const StoreObserver server_store_observer;
void server_publish_metrics(Server *server);

/* restart.c: series that outlast the process. */
gboolean restart_restore(Server *server, GError **error);
void restart_finish_saving(Server *server);
void restart_show_matches(Server *server);
void restart_on_save(void *server, const SavedMatch *saved, SaveParts parts);
void restart_on_flush(void *data);

/* tournaments.c: tournaments that outlast it. */
void tournaments_restore(Server *server, Reader *reader, gint64 wait_ms);
void tournaments_on_save(void *data, const TournamentRecord *record, TournamentChange change,
                         guint index);
void tournaments_on_sync(void *server);

/* admission.c: who gets a connection. */
guint admission_max_http_connections(const Server *server);
void admission_close_port(void *data);
void admission_take_browser(Server *server, const BrowserSocket *socket);
/* Whether the others leave room for one more player, counting the seats held for absent ones. */
gboolean admission_check_room(const Server *server, const char *origin, guint n_own,
                              GError **error);
void admission_release(Server *server, const char *origin);
void admission_close_refused(Server *server);

/* browsers.c: WebSockets on their way here. Any thread may push. */
GSource *browser_queue_new(Server *server);
void browser_queue_push(void *source, const BrowserSocket *socket);

/* client_checks.c: bans, and clients that connect in a loop. */
ClientChecks *client_checks_new(Store *store, GError **error);
void client_checks_free(ClientChecks *checks);
/* Sends away whoever is banned, and returns how many were connected. */
guint client_checks_enforce_bans(Server *server);
gboolean client_check_address(const Server *server, const char *address, GError **error);
gboolean client_check_name(const Server *server, const PeerIdentity *identity, GError **error);
void client_note_leaving(Server *server, const char *name, const char *address,
                         gboolean has_finished_match);
/* Also tells the operator. */
gboolean client_is_looping(const Server *server, const char *name, const char *address);

/* player_connection.c: one socket joined to its protocol session. */
typedef struct {
    int fd;
    SessionKind kind;
    Dialect *dialect;
    const char *label;   /* For the log. */
    const char *origin;  /* What it counts against, or NULL. */
    const char *address; /* Numeric, or NULL for the host's seat. */
    gboolean is_on_trial;
    gboolean offers_tls; /* If the server has a certificate. */
} AcceptedSocket;
gboolean player_connection_open(Server *server, const AcceptedSocket *accepted);
void player_connections_close_oldest_on_trial(Server *server);
void player_connections_say_goodbye(Server *server);
void player_connections_close_now(Server *server);
