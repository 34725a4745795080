/* TLS as a connection's transport, through GnuTLS. */
#pragma once

#include "base/address.h"
#include "net/connection.h"

/* A server's certificate and key. Reference counted, so that a renewal spares open connections. */
typedef struct TlsCertificate TlsCertificate;

/* Both files are PEM. The first holds the certificate, and after it any that vouch for it. */
TlsCertificate *tls_certificate_load(const char *cert_path, const char *key_path, GError **error);
TlsCertificate *tls_certificate_ref(TlsCertificate *certificate);
void tls_certificate_unref(TlsCertificate *certificate);
/* Fails if it has expired, or is not valid yet. */
gboolean tls_certificate_check_dates(const TlsCertificate *certificate, GError **error);

/* Neither may call the connection. */
typedef struct {
    void (*handshake_began)(void *data);
    void (*handshake_failed)(void *data, const char *why);
} TlsObserver;

/* Has a new connection speak TLS if its first byte opens a handshake, and stay plain otherwise. The
 * timers are those of its reactor. */
void tls_accept(Connection *connection, TlsCertificate *certificate, const Timers *timers,
                const TlsObserver *observer, void *data);

/* A client's side of a finished handshake. */
typedef struct TlsSession TlsSession;

#define TLS_ERROR tls_error_quark()
GQuark tls_error_quark(void);
typedef enum {
    TLS_ERROR_HANDSHAKE,
    TLS_ERROR_DISTRUSTED,
} TlsError;

/* Blocks like socket_connect(), whose socket it needs. The host's certificate must bear its name,
 * and be vouched for by `ca_path` or, if that is NULL, by an authority that this machine trusts. */
TlsSession *tls_connect(int fd, const Address *address, const char *ca_path, GError **error);
void tls_session_free(TlsSession *session);
/* Takes the session, for a new connection on the same socket. */
void tls_attach(Connection *connection, TlsSession *session);

/* Fails unless the file holds a certificate. */
gboolean tls_check_ca_file(const char *path, GError **error);
