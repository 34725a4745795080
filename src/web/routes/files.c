/* What is compiled in: the page and the schema. */
#include "web/files.h"
#include "base/text.h"
#include "web/routes/site.h"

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

static gboolean send_file(Call *call, const char *name, GError **error)
{
    for (const WebFile *file = web_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            call->reply->content_type = type_of(name);
            g_string_append_len(call->reply->body, (const char *)file->bytes, (gssize)file->length);
            return TRUE;
        }
    }
    g_autofree char *quoted = text_quote(name, -1);
    return problem(error, PROBLEM_NOT_FOUND, "the page has no file %s", quoted);
}

gboolean route_front(Call *call, GError **error)
{
    if (call->query.format != FORMAT_DEFAULT)
        return route_status(call, error);
    if (call->request->wants_html)
        return send_file(call, "index.html", error);
    call->query.format = FORMAT_TEXT;
    return route_status(call, error);
}

gboolean route_page_file(Call *call, GError **error)
{
    return send_file(call, call->subject, error);
}

gboolean route_schema(Call *call, GError **error)
{
    return send_file(call, "openapi.json", error);
}
