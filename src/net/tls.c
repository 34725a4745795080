/* The records of a TLS session whose handshake is over. */
#include "net/tls_private.h"

#include <errno.h>
#include <sys/socket.h>

gboolean tls_session_init(TlsSession *session, unsigned side,
                          gnutls_certificate_credentials_t credentials)
{
    return gnutls_init(&session->handle, side | GNUTLS_NO_SIGNAL | GNUTLS_NO_TICKETS) == 0 &&
           gnutls_set_default_priority_append(session->handle, "-VERS-TLS1.0:-VERS-TLS1.1", NULL,
                                              0) == 0 &&
           gnutls_credentials_set(session->handle, GNUTLS_CRD_CERTIFICATE, credentials) == 0;
}

void tls_session_clear(TlsSession *session)
{
    g_clear_pointer(&session->handle, gnutls_deinit);
    g_clear_pointer(&session->trust, gnutls_certificate_free_credentials);
}

/* A request to renegotiate breaks the connection, or a peer could have us sign without end. */
static ssize_t as_system_call(ssize_t status)
{
    if (status >= 0)
        return status;
    errno =
        gnutls_error_is_fatal((int)status) || status == GNUTLS_E_REHANDSHAKE ? ECONNRESET : EAGAIN;
    return -1;
}

ssize_t tls_receive(void *session, int fd, char *bytes, size_t size)
{
    return as_system_call(gnutls_record_recv(((TlsSession *)session)->handle, bytes, size));
}

/* After EAGAIN GnuTLS keeps the record, and counts its bytes in the call that gets it out. That
 * fits a connection, which offers the same bytes again. */
ssize_t tls_send(void *session, int fd, const char *bytes, size_t length)
{
    size_t n_sent = 0;
    while (n_sent < length) {
        ssize_t status =
            gnutls_record_send(((TlsSession *)session)->handle, bytes + n_sent, length - n_sent);
        if (status < 0)
            return n_sent ? (ssize_t)n_sent : as_system_call(status);
        n_sent += status;
    }
    return (ssize_t)n_sent;
}

int tls_shutdown(void *session, int fd)
{
    if (as_system_call(gnutls_bye(((TlsSession *)session)->handle, GNUTLS_SHUT_WR)) < 0)
        return -1;
    return shutdown(fd, SHUT_WR);
}

gboolean tls_holds_input(void *session)
{
    gnutls_session_t handle = ((TlsSession *)session)->handle;
    return handle && gnutls_record_check_pending(handle) > 0;
}

char *tls_format_time(time_t when)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(when);
    return moment ? g_date_time_format(moment, "%F %R UTC") : g_strdup("an unknown date");
}
