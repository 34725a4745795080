/* Which requests are answered, and which browsers may play. */
#pragma once

#include "base/address.h"
#include "web/http/request.h"

#define MOST_HTTP_HOSTS 16

typedef enum {
    WEB_PLAY_AUTO, /* Those that could have reached the game port. */
    WEB_PLAY_YES,
    WEB_PLAY_NO,
} WebPlay;

typedef struct {
    WebPlay play;
    gboolean requires_tls; /* Of players on other machines. */
    guint n_hosts;
    char hosts[MOST_HTTP_HOSTS][sizeof((Address *)0)->host]; /* The names of --http-host. */
} WebAccess;

/* Passes every request while no name is given. */
gboolean access_check_host(const WebAccess *access, const HttpRequest *request, GError **error);

/* The game's address is NULL where there are no players. */
gboolean access_check_play(const WebAccess *access, const Address *game, const HttpRequest *request,
                           GError **error);
