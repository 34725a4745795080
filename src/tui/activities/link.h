/* A connection to a host, whose news goes straight to the scene. An activity asks its questions,
 * and looks at the link whenever one is cut short. */
#pragma once

#include "client/client.h"
#include "tui/front.h"

typedef struct {
    Front *front;
    /* Hears each event after the scene has, or is NULL. */
    ClientListener listener;
    void *data;

    Reactor *reactor;
    Client *client;
    gboolean has_clock;
    gboolean is_welcomed;
    gboolean is_reconnecting;
    gboolean is_waiting; /* The host has said that there is no opponent yet. */
    gboolean has_offer;  /* The opponent wants a rematch. */
    gboolean has_left;   /* The opponent has ended the series. */
    char *refusal;       /* Why the latest request came to nothing, or NULL. */
    char *ending;        /* Why the connection closed; NULL while it is open. */
    ClientEnd end;
    GQueue challenges; /* Oldest first; see challenges.h. */
} HostLink;

/* The link starts as all zero, but for its front and any listener. It takes the socket, or dials
 * if that is -1. Returns whether the host welcomed us; if not, either there is an ending or the
 * user has quit. */
gboolean link_open(HostLink *link, const ClientOptions *options, int fd);

/* Says goodbye, which gives up any match. The link may be opened again. */
void link_close(HostLink *link);
