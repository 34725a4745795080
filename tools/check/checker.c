#include "tools/check/checker.h"

#include "base/duration.h"
#include "base/error.h"
#include "net/socket.h"

#include <errno.h>

int checker_connect(const Checker *checker, GError **error)
{
    if (checker->own_side == SIDE_CLIENT)
        return socket_connect(&checker->address, error);
    if (!await_readable(checker->listener, monotonic_ms() + checker->timeout_ms)) {
        g_autofree char *timeout = duration_format(checker->timeout_ms);
        fail(error, "no client connected within %s", timeout);
        return -1;
    }
    int fd = accept4(checker->listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        fail(error, "cannot accept the connection: %s", g_strerror(errno));
    return fd;
}

int checker_connect_and_report(const Checker *checker)
{
    g_autoptr(GError) error = NULL;
    int fd = checker_connect(checker, &error);
    if (fd >= 0) {
        report_pass(checker->report, CHECK_CONNECTION, "connected");
        return fd;
    }
    checker->report->cut_short = "there was no connection";
    report_problem(checker->report, CHECK_CONNECTION, STATUS_FAIL, NULL,
                   checker->own_side == SIDE_CLIENT
                       ? "start the host first, and give the address and port that it shows"
                       : "start your client while the checker is waiting, and give it the address "
                         "and port that the checker shows. For more time, add --timeout 10m",
                   "%s", error->message);
    return fd;
}

const char *checker_subject(const Checker *checker)
{
    return checker->own_side == SIDE_HOST ? "your client" : "your host";
}

void checker_prompt(const Checker *checker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(checker->prompts, format, arguments);
    va_end(arguments);
    fputc('\n', checker->prompts);
    fflush(checker->prompts);
}
