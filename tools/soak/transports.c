#include "tools/soak/transports.h"

#include "base/error.h"
#include "net/socket.h"
#include "net/tls.h"
#include "net/websocket.h"

#include <errno.h>
#include <gnutls/x509.h>
#include <string.h>
#include <unistd.h>

#define CERTIFICATE_LIFE_S (365L * 24 * 60 * 60)

static gboolean upgrade_to_websocket(int fd, GError **error)
{
    static const char request[] = "GET /play HTTP/1.1\r\nHost: localhost\r\n"
                                  "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                                  "Sec-WebSocket-Version: 13\r\n"
                                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    struct timeval patience = {.tv_sec = LIMIT_SOAK_SILENCE_MS / SECOND_MS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    send(fd, request, strlen(request), MSG_NOSIGNAL);
    /* The server sends no frame before our hello, so this cannot read too far. */
    char head[LIMIT_LINE_BYTES] = {0};
    for (size_t length = 0; !strstr(head, "\r\n\r\n");) {
        ssize_t n_read = recv(fd, head + length, sizeof head - 1 - length, 0);
        if (n_read <= 0)
            return fail(error, "the server did not answer the WebSocket handshake");
        length += n_read;
    }
    return g_str_has_prefix(head, "HTTP/1.1 101 ") ||
           fail(error, "the server refused a WebSocket: %.*s", (int)strcspn(head, "\r"), head);
}

Connection *transport_connect(Soak *soak, SoakTransport transport, const ConnectionHandler *handler,
                              void *data, GError **error)
{
    const SoakSettings *settings = soak->settings;
    const Address *address = transport == VIA_WEBSOCKET ? &settings->http : &settings->address;
    int fd = socket_connect(address, error);
    if (fd < 0)
        return NULL;
    TlsSession *tls = NULL;
    if ((transport == VIA_TLS && !(tls = tls_connect(fd, address, settings->ca_path, error))) ||
        (transport == VIA_WEBSOCKET && !upgrade_to_websocket(fd, error))) {
        close(fd);
        return NULL;
    }
    Connection *connection = connection_new(soak->reactor, fd, handler, data);
    if (!connection) {
        fail(error, "cannot watch a socket: %s", g_strerror(errno));
        g_clear_pointer(&tls, tls_session_free);
    } else if (tls) {
        tls_attach(connection, tls);
    } else if (transport == VIA_WEBSOCKET) {
        websocket_attach_client(connection);
    }
    return connection;
}

static gboolean sign_for_loopback(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key)
{
    static const guint8 loopback[] = {127, 0, 0, 1};
    time_t now = time(NULL);
    return gnutls_x509_crt_set_version(certificate, 3) == 0 &&
           gnutls_x509_crt_set_serial(certificate, "\1", 1) == 0 &&
           gnutls_x509_crt_set_dn(certificate, "CN=noughts-soak", NULL) == 0 &&
           gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, loopback,
                                                sizeof loopback, GNUTLS_FSAN_SET) == 0 &&
           gnutls_x509_crt_set_activation_time(certificate, now - CERTIFICATE_LIFE_S) == 0 &&
           gnutls_x509_crt_set_expiration_time(certificate, now + CERTIFICATE_LIFE_S) == 0 &&
           gnutls_x509_crt_set_key(certificate, key) == 0 &&
           gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0) == 0;
}

gboolean transport_write_certificate(const char *path, GError **error)
{
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t certificate = NULL;
    gnutls_datum_t key_pem = {0};
    gnutls_datum_t certificate_pem = {0};
    unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
    gboolean is_made =
        gnutls_x509_privkey_init(&key) == 0 && gnutls_x509_crt_init(&certificate) == 0 &&
        gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, curve, 0) == 0 &&
        sign_for_loopback(certificate, key) &&
        gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &key_pem) == 0 &&
        gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &certificate_pem) == 0;
    g_autofree char *text = g_strconcat((char *)certificate_pem.data, (char *)key_pem.data, NULL);
    gnutls_free(key_pem.data);
    gnutls_free(certificate_pem.data);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
    if (!is_made)
        return fail(error, "GnuTLS could not make a certificate");
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}
