/* Network addresses as users write them: HOST, HOST:PORT, [V6]:PORT or :PORT. */
#pragma once

#include <glib.h>

#define TLS_PREFIX "tls://"
#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_GAME_PORT 7333
#define DEFAULT_HTTP_PORT 7380

typedef struct {
    char host[256]; /* Empty: every interface to a listener, this machine to a client. */
    guint16 port;
    gboolean is_tls; /* Only of a host to join. */
} Address;

gboolean address_parse(const char *text, guint16 default_port, Address *address, GError **error);
/* The address of a host to join, which may start with tls://. */
gboolean address_parse_host(const char *text, guint16 default_port, Address *address,
                            GError **error);
char *address_format(const Address *address);
