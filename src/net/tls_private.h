/* What the server's and the client's side of TLS share. */
#pragma once

#include "net/tls.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>

#define TLS_RECORD_ALERT 21
#define TLS_RECORD_HANDSHAKE 22

struct TlsSession {
    gnutls_session_t handle;
    gnutls_certificate_credentials_t trust; /* A client's; else NULL. */
};

/* For TLS 1.2 or later. Returns FALSE if this machine's settings for GnuTLS allow neither. */
gboolean tls_session_init(TlsSession *session, unsigned side,
                          gnutls_certificate_credentials_t credentials);
void tls_session_clear(TlsSession *session);

/* A Transport's functions, for a state that starts with a TlsSession. */
ssize_t tls_receive(void *session, int fd, char *bytes, size_t size);
ssize_t tls_send(void *session, int fd, const char *bytes, size_t length);
int tls_shutdown(void *session, int fd);
gboolean tls_holds_input(void *session);

/* Such as 2026-12-25 17:30 UTC. */
char *tls_format_time(time_t when);
