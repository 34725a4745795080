/* What is compiled in: the page and the schema. */
#include "base/text.h"
#include "web/page/embedded.h"
#include "web/routes/routes.h"

#include <string.h>

static const char *type_of(const char *name)
{
    static const struct {
        const char *suffix;
        const char *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_has_suffix(name, types[i].suffix))
            return types[i].type;
    }
    return TYPE_JSON;
}

static gboolean send_file(RouteContext *context, const char *name, GError **error)
{
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            context->reply->content_type = type_of(name);
            g_string_append_len(context->reply->body, (const char *)file->bytes,
                                (gssize)file->length);
            return TRUE;
        }
    }
    g_autofree char *quoted = text_quote(name, -1);
    return http_fail(error, HTTP_ERROR_NOT_FOUND, "the page has no file %s", quoted);
}

gboolean route_root(RouteContext *context, GError **error)
{
    if (context->query.format != FORMAT_DEFAULT)
        return route_status(context, error);
    if (context->request->wants_html)
        return send_file(context, "index.html", error);
    context->query.format = FORMAT_TEXT;
    return route_status(context, error);
}

gboolean route_page_file(RouteContext *context, GError **error)
{
    return send_file(context, context->path_argument, error);
}

gboolean route_schema(RouteContext *context, GError **error)
{
    return send_file(context, "openapi.json", error);
}
