/* The client's side of TLS: the handshake, and why a host is not to be trusted. */
#include "net/tls_private.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/text_file.h"

#include <arpa/inet.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#define CA_FILE_BYTES (4 << 20)
#define MOST_NAMES_SHOWN 5

typedef struct {
    int fd;
    gboolean has_answered;
    char plain_answer[LIMIT_LINE_BYTES]; /* Empty unless the host's first bytes were not TLS. */
} HostSocket;

void tls_session_free(TlsSession *session)
{
    tls_session_clear(session);
    g_free(session);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlsSession, tls_session_free)

static TlsSession *session_trusting(const char *ca_path, GError **error)
{
    g_autoptr(TlsSession) session = g_new0(TlsSession, 1);
    if (gnutls_certificate_allocate_credentials(&session->trust) != 0)
        g_error("out of memory");
    if (!ca_path) {
        /* If there are none, the certificate fails as one that nobody vouches for. */
        gnutls_certificate_set_x509_system_trust(session->trust);
        return g_steal_pointer(&session);
    }
    TextFileKind kind = {.max_bytes = CA_FILE_BYTES};
    g_autofree char *text = text_file_read_as(ca_path, &kind, error);
    if (!text)
        return NULL;
    gnutls_datum_t pem = {.data = (unsigned char *)text, .size = strlen(text)};
    if (gnutls_certificate_set_x509_trust_mem(session->trust, &pem, GNUTLS_X509_FMT_PEM) > 0)
        return g_steal_pointer(&session);
    fail(error,
         "%s holds no certificate that can be read; it should be a PEM file with the line "
         "BEGIN CERTIFICATE",
         ca_path);
    return NULL;
}

gboolean tls_check_ca_file(const char *path, GError **error)
{
    g_autoptr(TlsSession) session = session_trusting(path, error);
    return session != NULL;
}

/* A host that is full, or has no certificate, answers in plain text, which is worth showing. */
static ssize_t pull(gnutls_transport_ptr_t data, void *bytes, size_t size)
{
    HostSocket *host = data;
    if (!host->has_answered) {
        char *start = host->plain_answer;
        host->has_answered = recv(host->fd, start, sizeof host->plain_answer - 1, MSG_PEEK) > 0;
        if (*start == TLS_RECORD_HANDSHAKE || *start == TLS_RECORD_ALERT)
            *start = '\0';
    }
    return *host->plain_answer ? 0 : recv(host->fd, bytes, size, 0);
}

static int wait_for_input(gnutls_transport_ptr_t data, unsigned int ms)
{
    return poll(&(struct pollfd){.fd = ((HostSocket *)data)->fd, .events = POLLIN}, 1, (int)ms);
}

static ssize_t pull_from_descriptor(gnutls_transport_ptr_t fd, void *bytes, size_t size)
{
    return recv(GPOINTER_TO_INT(fd), bytes, size, 0);
}

static char *list_names(gnutls_x509_crt_t certificate)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < MOST_NAMES_SHOWN; i++) {
        char name[sizeof((Address *)NULL)->host];
        size_t size = sizeof name;
        int kind = gnutls_x509_crt_get_subject_alt_name(certificate, i, name, &size, NULL);
        char number[INET6_ADDRSTRLEN];
        const char *shown = kind == GNUTLS_SAN_DNSNAME ? name : NULL;
        if (kind == GNUTLS_SAN_IPADDRESS && (size == 4 || size == 16))
            shown = inet_ntop(size == 4 ? AF_INET : AF_INET6, name, number, sizeof number);
        if (shown)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", shown);
    }
    return text_escape(names->len ? names->str : "another name", -1);
}

static char *describe_fault(gnutls_x509_crt_t certificate, unsigned faults, const char *host,
                            const char *ca_path)
{
    if (faults & (GNUTLS_CERT_EXPIRED | GNUTLS_CERT_NOT_ACTIVATED)) {
        gboolean is_early = faults & GNUTLS_CERT_NOT_ACTIVATED;
        g_autofree char *from = tls_format_time(gnutls_x509_crt_get_activation_time(certificate));
        g_autofree char *to = tls_format_time(gnutls_x509_crt_get_expiration_time(certificate));
        return g_strdup_printf("it, or one that vouches for it, %s (its dates are %s to %s). If "
                               "this machine's clock is right, tell whoever runs the server",
                               is_early ? "is not valid yet" : "has expired", from, to);
    }
    if (faults & (GNUTLS_CERT_SIGNER_NOT_FOUND | GNUTLS_CERT_SIGNATURE_FAILURE)) {
        return g_strdup_printf("it is not signed by %s%s. Ask whoever runs the server for the "
                               "certificate that vouches for it, and give that with --ca-file",
                               ca_path ? "a certificate in " : "anyone whom this machine trusts",
                               ca_path ?: "");
    }
    if (faults & GNUTLS_CERT_UNEXPECTED_OWNER) {
        g_autofree char *names = list_names(certificate);
        return g_strdup_printf(
            "it is for %s, not for %s. Connect by a name that is in the certificate", names, host);
    }
    gnutls_datum_t text = {0};
    gnutls_certificate_verification_status_print(faults, GNUTLS_CRT_X509, &text, 0);
    char *description = g_strdup(text.data ? (char *)text.data : "it does not verify");
    gnutls_free(text.data);
    return g_strchomp(description);
}

static char *explain_distrust(gnutls_session_t handle, const char *host, const char *ca_path)
{
    unsigned n_certificates = 0;
    const gnutls_datum_t *chain = gnutls_certificate_get_peers(handle, &n_certificates);
    gnutls_x509_crt_t first = NULL;
    gnutls_x509_crt_init(&first);
    gboolean is_read = chain && gnutls_x509_crt_import(first, chain, GNUTLS_X509_FMT_DER) == 0;
    g_autofree char *fault =
        is_read
            ? describe_fault(first, gnutls_session_get_verify_cert_status(handle), host, ca_path)
            : g_strdup("it cannot be read");
    gnutls_x509_crt_deinit(first);
    return g_strdup_printf("its certificate cannot be trusted, so nothing was sent: %s", fault);
}

static char *explain_no_tls(const HostSocket *host)
{
    const char *refusal = g_str_has_prefix(host->plain_answer, "error code=")
                              ? strstr(host->plain_answer, " text=")
                              : NULL;
    if (!refusal)
        return g_strdup("it does not speak TLS. Check the port, or ask whoever runs the server to "
                        "give it a certificate; without tls:// nothing is encrypted");
    refusal += strlen(" text=");
    g_autofree char *text = text_escape(refusal, (gssize)strcspn(refusal, "\r\n"));
    return g_strdup_printf("it refused the connection before TLS began: %s", text);
}

G_DEFINE_QUARK(tls_error, tls_error)

TlsSession *tls_connect(int fd, const Address *address, const char *ca_path, GError **error)
{
    g_autoptr(TlsSession) session = session_trusting(ca_path, error);
    if (!session)
        return NULL;
    if (!tls_session_init(session, GNUTLS_CLIENT, session->trust)) {
        fail(error, "GnuTLS allows neither TLS 1.2 nor 1.3 on this machine");
        return NULL;
    }
    gnutls_session_t handle = session->handle;
    const char *name = *address->host ? address->host : DEFAULT_HOST;
    if (!g_hostname_is_ip_address(name))
        gnutls_server_name_set(handle, GNUTLS_NAME_DNS, name, strlen(name));
    gnutls_session_set_verify_cert(handle, name, 0);
    HostSocket host = {.fd = fd};
    gnutls_transport_set_ptr2(handle, &host, GINT_TO_POINTER(fd));
    gnutls_transport_set_pull_function(handle, pull);
    gnutls_transport_set_pull_timeout_function(handle, wait_for_input);
    gnutls_handshake_set_timeout(handle, LIMIT_CONNECT_MS);
    int status = 0;
    do {
        status = gnutls_handshake(handle);
    } while (status < 0 && !gnutls_error_is_fatal(status));
    gnutls_transport_set_int(handle, fd);
    gnutls_transport_set_pull_function(handle, pull_from_descriptor);
    gnutls_transport_set_pull_timeout_function(handle, gnutls_system_recv_timeout);
    if (status == 0)
        return g_steal_pointer(&session);

    gnutls_alert_send_appropriate(handle, status);
    g_autofree char *why =
        status == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR ? explain_distrust(handle, name, ca_path)
        : *host.plain_answer || !host.has_answered
            ? explain_no_tls(&host)
            : g_strdup_printf("the TLS handshake failed (%s)", gnutls_strerror(status));
    g_autofree char *text = address_format(address);
    g_set_error(error, TLS_ERROR,
                status == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR ? TLS_ERROR_DISTRUSTED
                                                                  : TLS_ERROR_HANDSHAKE,
                "cannot connect to %s: %s", text, why);
    return NULL;
}

void tls_attach(Connection *connection, TlsSession *session)
{
    static const Transport transport = {.receive = tls_receive,
                                        .send = tls_send,
                                        .shutdown = tls_shutdown,
                                        .holds_input = tls_holds_input,
                                        .free = (GDestroyNotify)tls_session_free};
    connection_set_transport(connection, &transport, session);
}
