/* HTTP parameters: a query is refused as a 400 in JSON, or else its values are in range and the
 * link to its next page keeps them. An input is what follows the "?". */
#include "web/routes/query.h"
#include "base/json.h"
#include "tools/fuzzers/support/fuzz.h"
#include "web/http/http_error.h"

#include <string.h>

#define EVERY_PARAMETER (PARAMETER_OTHERS - 1)

static void check_refusal(const GError *error)
{
    fuzz_trace("refused:", error->message, -1);
    EXPECT(is_printable(error->message), "an error is safe to show: %s", error->message);
    g_autoptr(GString) body = g_string_new(NULL);
    EXPECT(http_error_render(error, body) == 400, "a bad parameter is the client's fault");
    g_autoptr(JsonNode) root = json_from_string(body->str, NULL);
    EXPECT(root, "an error is JSON: %s", body->str);
    JsonObject *fields = json_object_get_object_member(json_node_get_object(root), "error");
    EXPECT(strcmp(json_object_get_string_member(fields, "text"), error->message) == 0,
           "an error's text survives JSON: %s", body->str);
}

static gboolean is_plain_name(const char *name)
{
    return strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":") == strlen(name);
}

static void check_values(const Query *query, guint allowed)
{
    EXPECT(query->limit >= 1 && query->limit <= LIMIT_PAGE_ROWS, "a page's size is in range");
    EXPECT((query->before | query->after_rank | query->match) <= G_MAXINT64 &&
               query->since_ms >= 0 && query->until_ms >= 0,
           "numbers and times fit the store");
    EXPECT(is_plain_name(query->player) && is_plain_name(query->after), "names are plain");
    EXPECT(allowed & PARAMETER_LIMIT || query->format != FORMAT_CSV, "only lists come as CSV");
    EXPECT(allowed & PARAMETER_PLAYER || !query_filter(query).player,
           "a parameter that the route lacks has no effect");
}

static gboolean are_alike(const Query *one, const Query *other)
{
    return one->format == other->format && one->limit == other->limit &&
           one->state == other->state && one->game == other->game &&
           one->since_ms == other->since_ms && one->until_ms == other->until_ms &&
           one->before == other->before && one->after_rank == other->after_rank &&
           one->match == other->match && strcmp(one->player, other->player) == 0 &&
           strcmp(one->after, other->after) == 0;
}

static void check_next_page(const char *text, guint allowed, Query expected, const char *name,
                            const char *value)
{
    g_autofree char *link = query_text_with(text, name, value);
    Query next;
    query_set(&expected, name, value);
    EXPECT(query_parse(link, allowed, &next, NULL) && are_alike(&next, &expected),
           "the next page's link changes its cursor alone: %s", link);
}

static void check(const char *text, guint allowed)
{
    Query query;
    g_autoptr(GError) error = NULL;
    if (!query_parse(text, allowed, &query, &error)) {
        check_refusal(error);
        return;
    }
    check_values(&query, allowed);
    if (allowed & PARAMETER_BEFORE)
        check_next_page(text, allowed, query, "before", "7");
    if (allowed & PARAMETER_AFTER)
        check_next_page(text, allowed, query, "after", "house:easy");
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    text[strcspn(text, "\n")] = '\0';
    check(text, EVERY_PARAMETER);
    check(text, PARAMETER_FORMAT | PARAMETER_OTHERS);
    check(text, 0);
}
