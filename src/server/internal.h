/* The server's state, and the calls between its files. Private to this folder. */
#pragma once

#include "ai/search_pool.h"
#include "net/reactor.h"
#include "server/server.h"

#include <sys/socket.h>

struct Server {
    ServerSettings settings;
    char *state_dir;
    GMainContext *context;
    Reactor *reactor;
    Hub *hub;
    SearchPool *searches;
    Store *store;
    Web *web;
    Vitals vitals;
    Rng session_seeds;

    GPtrArray *ports;
    Address game_address; /* Of the first port. */
    GQueue visitors;
    GQueue turned_away;
    GHashTable *visitors_by_origin; /* Origin to a count. */
    guint descriptor_limit;

    /* Without a store, results count as recorded at the end of the turn. */
    guint64 last_match_id;
    GArray *unsaved_ids;
    Timer unsaved_timer;

    ServerDrainedFunc drained;
    void *drained_data;
};

/* wiring.c: what the hub, the store and the searches say to each other. */
extern const HubDriver server_hub_driver;
extern const StoreObserver server_store_observer;
void server_on_search_done(void *server, guint64 match_id, int ply, Move move);
void server_record_unsaved(void *data);
void server_publish_vitals(Server *server);

/* admission.c: who gets a connection. */
guint admission_http_share(const Server *server);
void admission_close_ports(Server *server);
void admission_release(Server *server, const char *origin);
void admission_forget_turned_away(Server *server);

/* visitor.c: one connection joined to its session. */
typedef struct {
    int fd;
    SessionKind kind;
    Dialect *dialect;
    const char *label;  /* For the log. */
    const char *origin; /* What it counts against, or NULL. */
} Arrival;
gboolean visitor_admit(Server *server, const Arrival *arrival);
void visitors_dismiss(Server *server);
void visitors_cut_off(Server *server);
