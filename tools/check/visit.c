#include "tools/check/visit.h"

#include "base/duration.h"
#include "base/error.h"
#include "net/socket.h"

#include <errno.h>

int visit_open(const Visit *visit, GError **error)
{
    if (visit->own_side == SIDE_CLIENT)
        return socket_connect(&visit->address, error);
    if (!wire_await(visit->listener, wire_now_ms() + visit->timeout_ms)) {
        g_autofree char *timeout = duration_format(visit->timeout_ms);
        fail(error, "no client connected within %s", timeout);
        return -1;
    }
    int fd = accept4(visit->listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        fail(error, "cannot accept the connection: %s", g_strerror(errno));
    return fd;
}

int visit_open_checked(const Visit *visit)
{
    g_autoptr(GError) error = NULL;
    int fd = visit_open(visit, &error);
    if (fd >= 0)
        report_pass(visit->report, CHECK_CONNECTION, "connected");
    else
        report_trouble(visit->report, CHECK_CONNECTION, STATUS_FAIL, NULL,
                       visit->own_side == SIDE_CLIENT
                           ? "start the host first, and give the address and port that it shows"
                           : "start the client once the checker listens, or raise --timeout",
                       "%s", error->message);
    return fd;
}

void visit_tell(const Visit *visit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(visit->prompts, format, arguments);
    va_end(arguments);
    fputc('\n', visit->prompts);
    fflush(visit->prompts);
}

const char *visit_cell_name(Move cell)
{
    static const char *const names[DIALECT_CELLS] = {
        "top left",     "top middle",  "top right",     "middle left",  "centre",
        "middle right", "bottom left", "bottom middle", "bottom right",
    };
    return names[cell];
}
