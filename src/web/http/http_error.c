#include "web/http/http_error.h"

#include "base/json_writer.h"

G_DEFINE_QUARK(noughts_http_error_quark, http_error)

static const struct {
    guint status;
    const char *code;
} errors[] = {
    [HTTP_ERROR_BAD_REQUEST] = {400, "bad-request"},
    [HTTP_ERROR_BAD_PARAMETER] = {400, "bad-parameter"},
    [HTTP_ERROR_FORBIDDEN] = {403, "forbidden"},
    [HTTP_ERROR_NOT_FOUND] = {404, "not-found"},
    [HTTP_ERROR_METHOD_NOT_ALLOWED] = {405, "method-not-allowed"},
    [HTTP_ERROR_BODY_NOT_ALLOWED] = {413, "body-not-allowed"},
    [HTTP_ERROR_WRONG_HOST] = {421, "wrong-host"},
    [HTTP_ERROR_HEAD_TOO_LONG] = {431, "request-too-long"},
    [HTTP_ERROR_INTERNAL] = {500, "internal"},
    [HTTP_ERROR_SERVER_FULL] = {503, "server-full"},
    [HTTP_ERROR_UNAVAILABLE] = {503, "unavailable"},
};

gboolean http_fail(GError **error, HttpError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HTTP_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

guint http_error_render(const GError *error, GString *body)
{
    /* Other errors name the server's files, which are for its log alone. */
    gboolean is_public = error->domain == HTTP_ERROR;
    int code = is_public ? error->code : HTTP_ERROR_INTERNAL;
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_object(json, "error");
    json_put_text(json, "code", errors[code].code);
    json_put_text(json, "text",
                  is_public ? error->message
                            : "cannot read the database; the server's log says why");
    json_close(json);
    g_string_printf(body, "%s\n", json_end(json));
    return errors[code].status;
}
