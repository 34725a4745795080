/* The server's side of TLS: its certificate, and handshakes that never hold up the loop. */
#include "net/tls_private.h"

#include "base/error.h"
#include "base/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

/* Once handshakes have taken this long in a turn of the loop, no further step of one starts. */
#define HANDSHAKES_PER_TURN_US 500

struct TlsCertificate {
    gnutls_certificate_credentials_t credentials;
    char *path;
    time_t valid_from;
    time_t valid_until;
    /* The time that handshakes have taken in one turn of the loop, which its clock names. */
    gint64 turn_ms;
    gint64 turn_spent_us;
};

static void clear_certificate(void *data)
{
    TlsCertificate *certificate = data;
    g_clear_pointer(&certificate->credentials, gnutls_certificate_free_credentials);
    g_free(certificate->path);
}

TlsCertificate *tls_certificate_ref(TlsCertificate *certificate)
{
    return g_rc_box_acquire(certificate);
}

void tls_certificate_unref(TlsCertificate *certificate)
{
    g_rc_box_release_full(certificate, clear_certificate);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlsCertificate, tls_certificate_unref)

static gnutls_datum_t datum_of(char *text)
{
    return (gnutls_datum_t){.data = (unsigned char *)text, .size = strlen(text)};
}

static gboolean read_dates(TlsCertificate *certificate, const gnutls_datum_t *pem)
{
    gnutls_x509_crt_t first = NULL;
    gboolean is_read = gnutls_x509_crt_init(&first) == 0 &&
                       gnutls_x509_crt_import(first, pem, GNUTLS_X509_FMT_PEM) == 0;
    if (is_read) {
        certificate->valid_from = gnutls_x509_crt_get_activation_time(first);
        certificate->valid_until = gnutls_x509_crt_get_expiration_time(first);
    }
    gnutls_x509_crt_deinit(first);
    return is_read;
}

static gboolean take_files(TlsCertificate *certificate, const char *key_path, GError **error)
{
    g_autofree char *cert_text = text_file_read(certificate->path, error);
    g_autofree char *key_text = cert_text ? text_file_read(key_path, error) : NULL;
    if (!key_text)
        return FALSE;
    gnutls_datum_t cert = datum_of(cert_text);
    gnutls_datum_t key = datum_of(key_text);
    if (!read_dates(certificate, &cert))
        return fail(error,
                    "%s holds no certificate that can be read; it should be a PEM file with the "
                    "line BEGIN CERTIFICATE",
                    certificate->path);
    int status = gnutls_certificate_allocate_credentials(&certificate->credentials);
    if (status == 0)
        status = gnutls_certificate_set_x509_key_mem(certificate->credentials, &cert, &key,
                                                     GNUTLS_X509_FMT_PEM);
    if (status == GNUTLS_E_CERTIFICATE_KEY_MISMATCH)
        return fail(error, "the key in %s does not belong to the certificate in %s", key_path,
                    certificate->path);
    return status >= 0 ||
           fail(error,
                "cannot use the key in %s with the certificate in %s; the key should be a PEM file "
                "with no password (%s)",
                key_path, certificate->path, gnutls_strerror(status));
}

TlsCertificate *tls_certificate_load(const char *cert_path, const char *key_path, GError **error)
{
    g_autoptr(TlsCertificate) certificate = g_rc_box_new0(TlsCertificate);
    certificate->path = g_strdup(cert_path);
    return take_files(certificate, key_path, error) ? g_steal_pointer(&certificate) : NULL;
}

gboolean tls_certificate_check_dates(const TlsCertificate *certificate, GError **error)
{
    time_t now = time(NULL);
    gboolean is_early = now < certificate->valid_from;
    if (!is_early && now <= certificate->valid_until)
        return TRUE;
    g_autofree char *when =
        tls_format_time(is_early ? certificate->valid_from : certificate->valid_until);
    return fail(error, "the certificate in %s %s %s", certificate->path,
                is_early ? "is not valid before" : "expired on", when);
}

typedef struct {
    TlsSession session; /* Must be the first member. It has no handle before the first byte. */
    gboolean is_established;
    gboolean is_write_blocked; /* In the handshake. */
    Connection *connection;
    TlsCertificate *certificate;
    const Timers *timers;
    const TlsObserver *observer;
    void *data;
} AcceptedTls;

/* Frees the state. From here on the connection costs nothing more than one without a certificate.
 */
static void stay_plain(AcceptedTls *tls)
{
    connection_set_transport(tls->connection, NULL, NULL);
}

static const char *describe_failure(gnutls_session_t session, int status)
{
    if (status != GNUTLS_E_FATAL_ALERT_RECEIVED)
        return gnutls_strerror(status);
    gnutls_alert_description_t alert = gnutls_alert_get(session);
    /* GnuTLS says "Certificate is bad", though the usual cause is on the client's side. */
    if (alert == GNUTLS_A_BAD_CERTIFICATE || alert == GNUTLS_A_UNKNOWN_CA)
        return "the client refused this server's certificate. It may need --ca-file, or have used "
               "a host name that is not in the certificate; its own error message says why";
    return gnutls_alert_get_name(alert) ?: gnutls_strerror(status);
}

/* A signature takes a millisecond or more, so a crowd's handshakes are spread over many turns.
 * Those that wait leave their bytes in the socket, where the next turn finds them. */
static ssize_t continue_handshake(AcceptedTls *tls)
{
    TlsCertificate *certificate = tls->certificate;
    if (certificate->turn_ms != timers_now_ms(tls->timers))
        certificate->turn_spent_us = 0;
    certificate->turn_ms = timers_now_ms(tls->timers);
    if (certificate->turn_spent_us >= HANDSHAKES_PER_TURN_US)
        return transport_fail(EAGAIN);

    gint64 started_us = g_get_monotonic_time();
    int status = gnutls_handshake(tls->session.handle);
    certificate->turn_spent_us += g_get_monotonic_time() - started_us;
    tls->is_established = status == 0;
    tls->is_write_blocked =
        status == GNUTLS_E_AGAIN && gnutls_record_get_direction(tls->session.handle) == 1;
    if (!gnutls_error_is_fatal(status))
        return transport_fail(EAGAIN);
    tls->observer->handshake_failed(tls->data, describe_failure(tls->session.handle, status));
    gnutls_alert_send_appropriate(tls->session.handle, status);
    return transport_fail(ECONNRESET);
}

static ssize_t receive_first(AcceptedTls *tls, int fd, char *bytes, size_t size)
{
    char first = 0;
    if (recv(fd, &first, 1, MSG_PEEK) < 0)
        return -1;
    if (first != TLS_RECORD_HANDSHAKE) {
        stay_plain(tls);
        return recv(fd, bytes, size, 0);
    }
    if (!tls_session_init(&tls->session, GNUTLS_SERVER | GNUTLS_NONBLOCK,
                          tls->certificate->credentials)) {
        tls->observer->handshake_failed(tls->data, "GnuTLS allows neither TLS 1.2 nor 1.3 here");
        return transport_fail(ECONNRESET);
    }
    gnutls_transport_set_int(tls->session.handle, fd);
    tls->observer->handshake_began(tls->data);
    return continue_handshake(tls);
}

static ssize_t accepted_receive(void *state, int fd, char *bytes, size_t size)
{
    AcceptedTls *tls = state;
    if (tls->is_established)
        return tls_receive(tls, fd, bytes, size);
    return tls->session.handle ? continue_handshake(tls) : receive_first(tls, fd, bytes, size);
}

static ssize_t accepted_send(void *state, int fd, const char *bytes, size_t length)
{
    AcceptedTls *tls = state;
    if (tls->is_established)
        return tls_send(tls, fd, bytes, length);
    if (!tls->session.handle) {
        stay_plain(tls);
        return send(fd, bytes, length, MSG_NOSIGNAL);
    }
    /* Before the client has spoken we only ever say goodbye, which need not wait for a handshake.
     */
    return length > 0 ? transport_fail(ECONNRESET) : continue_handshake(tls);
}

static int accepted_shutdown(void *state, int fd)
{
    return ((AcceptedTls *)state)->is_established ? tls_shutdown(state, fd) : shutdown(fd, SHUT_WR);
}

static gboolean accepted_holds_output(void *state)
{
    return ((AcceptedTls *)state)->is_write_blocked;
}

static void accepted_free(void *state)
{
    AcceptedTls *tls = state;
    tls_session_clear(&tls->session);
    tls_certificate_unref(tls->certificate);
    g_free(tls);
}

void tls_accept(Connection *connection, TlsCertificate *certificate, const Timers *timers,
                const TlsObserver *observer, void *data)
{
    static const Transport transport = {.receive = accepted_receive,
                                        .send = accepted_send,
                                        .shutdown = accepted_shutdown,
                                        .holds_input = tls_holds_input,
                                        .holds_output = accepted_holds_output,
                                        .free = accepted_free};
    AcceptedTls *tls = g_new(AcceptedTls, 1);
    *tls = (AcceptedTls){.connection = connection,
                         .certificate = tls_certificate_ref(certificate),
                         .timers = timers,
                         .observer = observer,
                         .data = data};
    connection_set_transport(connection, &transport, tls);
}
