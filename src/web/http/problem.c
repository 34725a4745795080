#include "web/http/problem.h"

#include "base/json_writer.h"

G_DEFINE_QUARK(noughts_problem_error_quark, problem_error)

static const struct {
    guint status;
    const char *code;
} problems[] = {
    [PROBLEM_BAD_REQUEST] = {400, "bad-request"},
    [PROBLEM_BAD_PARAMETER] = {400, "bad-parameter"},
    [PROBLEM_NOT_FOUND] = {404, "not-found"},
    [PROBLEM_NOT_SOLVED] = {404, "not-solved"},
    [PROBLEM_METHOD] = {405, "method-not-allowed"},
    [PROBLEM_BODY] = {413, "body-not-allowed"},
    [PROBLEM_HEAD_TOO_LONG] = {431, "request-too-long"},
    [PROBLEM_INTERNAL] = {500, "internal"},
    [PROBLEM_FULL] = {503, "server-full"},
    [PROBLEM_UNAVAILABLE] = {503, "unavailable"},
};

gboolean problem(GError **error, Problem code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(PROBLEM_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

guint problem_render(const GError *error, GString *body)
{
    /* Other errors name the server's files, which are for its log alone. */
    gboolean is_public = error->domain == PROBLEM_ERROR;
    int code = is_public ? error->code : PROBLEM_INTERNAL;
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_object(json, "error");
    json_put_text(json, "code", problems[code].code);
    json_put_text(json, "text",
                  is_public ? error->message : "cannot read the store; the server's log says why");
    json_close(json);
    g_string_printf(body, "%s\n", json_end(json));
    return problems[code].status;
}
