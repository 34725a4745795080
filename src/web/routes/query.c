#include "web/routes/query.h"

#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"
#include "tournament/record.h"
#include "web/http/http_error.h"

#include <string.h>

typedef struct {
    const char *name;
    Parameter bit;
    size_t offset;
    gboolean (*parse)(const char *text, void *field, GError **error);
} ParameterSpec;

static gboolean expected(const char *what, const char *text, GError **error)
{
    g_autofree char *quoted = text_quote(text, -1);
    return fail(error, "expected %s, not %s", what, quoted);
}

static gboolean parse_format(const char *text, void *field, GError **error)
{
    static const char *const names[] = {
        [FORMAT_JSON] = "json", [FORMAT_TEXT] = "text", [FORMAT_CSV] = "csv"};
    for (Format format = FORMAT_JSON; format <= FORMAT_CSV; format++) {
        if (g_ascii_strcasecmp(text, names[format]) == 0) {
            *(Format *)field = format;
            return TRUE;
        }
    }
    return expected("json, text or csv", text, error);
}

static gboolean parse_state(const char *text, void *field, GError **error)
{
    gboolean is_live = g_ascii_strcasecmp(text, "live") == 0;
    *(StateFilter *)field = is_live ? STATE_LIVE : STATE_FINISHED;
    return is_live || g_ascii_strcasecmp(text, "finished") == 0 ||
           expected("live or finished", text, error);
}

static gboolean parse_order(const char *text, void *field, GError **error)
{
    gboolean is_ended = *(gboolean *)field = g_ascii_strcasecmp(text, "ended") == 0;
    return is_ended || g_ascii_strcasecmp(text, "started") == 0 ||
           expected("started or ended", text, error);
}

/* Whoever asks for more than a page holds gets a full one, and the link to the next. */
static gboolean parse_limit(const char *text, void *field, GError **error)
{
    *(guint64 *)field = LIMIT_PAGE_ROWS;
    return g_ascii_string_to_unsigned(text, 10, LIMIT_PAGE_ROWS, G_MAXUINT64, NULL, NULL) ||
           text_to_number(text, 1, LIMIT_PAGE_ROWS, field, error);
}

/* SQLite's integers are signed. */
static gboolean parse_number(const char *text, void *field, GError **error)
{
    return text_to_number(text, 1, G_MAXINT64, field, error);
}

/* A player's name, or that of a level of the house. */
static gboolean parse_name(const char *text, void *field, GError **error)
{
    size_t prefix = strlen("house:");
    gboolean is_house = g_ascii_strncasecmp(text, "house:", prefix) == 0;
    gboolean is_name =
        strlen(text) < NAME_SIZE && name_is_well_formed(is_house ? text + prefix : text);
    g_strlcpy(field, text, NAME_SIZE);
    return is_name || expected("a name of 1 to 32 letters and digits", text, error);
}

static gboolean parse_search(const char *text, void *field, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_strlcpy(field, g_strstrip(lower), G_SIZEOF_MEMBER(Query, search));
    return TRUE;
}

static gboolean parse_tournament(const char *text, void *field, GError **error)
{
    g_strlcpy(field, text, NAME_SIZE);
    return tournament_name_check(text, error);
}

static gboolean parse_game(const char *text, void *field, GError **error)
{
    *(const GameRules **)field = games_find(text);
    g_autofree char *choice = g_strconcat("one of ", games_choices(), NULL);
    return games_find(text) || expected(choice, text, error);
}

static gboolean parse_time(const char *text, void *field, GError **error)
{
    size_t date_length = strlen("2026-12-25");
    g_autoptr(GString) full = g_string_ascii_up(g_string_new(text));
    if (full->len == date_length)
        g_string_append(full, "T00:00:00Z");
    /* An offset's bare "+" arrives as a space. One right after the date stands for the "T". */
    if (full->len > date_length)
        g_strdelimit(full->str + date_length + 1, " ", '+');
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(full->str, utc);
    if (!time)
        return expected("a time such as 2026-12-25T09:30:00Z, or a date", text, error);
    /* GLib reads seconds as a double, so .123 may come out a microsecond short. */
    gint64 ms = g_date_time_to_unix(time) * 1000 + (g_date_time_get_microsecond(time) + 1) / 1000;
    *(gint64 *)field = MAX(ms, 1); /* 0 would mean no bound. */
    return TRUE;
}

static const ParameterSpec specs[] = {
    {"format", PARAMETER_FORMAT, offsetof(Query, format), parse_format},
    {"limit", PARAMETER_LIMIT, offsetof(Query, limit), parse_limit},
    {"state", PARAMETER_STATE, offsetof(Query, state), parse_state},
    {"order", PARAMETER_ORDER, offsetof(Query, last_ended_first), parse_order},
    {"match", PARAMETER_MATCH, offsetof(Query, match), parse_number},
    {"player", PARAMETER_PLAYER, offsetof(Query, player), parse_name},
    {"game", PARAMETER_GAME, offsetof(Query, game), parse_game},
    {"since", PARAMETER_SINCE, offsetof(Query, since_ms), parse_time},
    {"until", PARAMETER_UNTIL, offsetof(Query, until_ms), parse_time},
    {"before", PARAMETER_BEFORE, offsetof(Query, before), parse_number},
    {"after", PARAMETER_AFTER, offsetof(Query, after), parse_name},
    {"q", PARAMETER_SEARCH, offsetof(Query, search), parse_search},
    {"after_rank", PARAMETER_AFTER_RANK, offsetof(Query, after_rank), parse_number},
    {"round", PARAMETER_ROUND, offsetof(Query, round), parse_number},
    {"after_tournament", PARAMETER_AFTER_TOURNAMENT, offsetof(Query, after_tournament),
     parse_tournament},
};

static const ParameterSpec *find_spec(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        if (g_strcmp0(name, specs[i].name) == 0)
            return &specs[i];
    }
    return NULL;
}

static gboolean refuse_unknown(const char *name, guint allowed, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        if (allowed & specs[i].bit)
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", specs[i].name);
    }
    g_autofree char *quoted = text_quote(name, -1);
    return http_fail(error, HTTP_ERROR_BAD_PARAMETER, "unknown parameter %s: this route takes %s",
                     quoted, known->len ? known->str : "none");
}

/* Splits a pair in place. */
static const char *cut_value(char *pair)
{
    char *equals = strchr(pair, '=');
    if (!equals)
        return "";
    *equals = '\0';
    return g_strdelimit(equals + 1, "+", ' ');
}

static gboolean parse_value(const ParameterSpec *spec, const char *encoded, Query *query,
                            GError **error)
{
    g_autofree char *value = g_uri_unescape_string(encoded, NULL);
    g_autoptr(GError) cause = NULL;
    if (value && spec->parse(value, (char *)query + spec->offset, &cause))
        return TRUE;
    return http_fail(error, HTTP_ERROR_BAD_PARAMETER, "%s: %s", spec->name,
                     value ? cause->message : "holds a NUL byte or a broken % escape");
}

gboolean query_parse(const char *text, guint allowed, Query *query, GError **error)
{
    *query = (Query){.limit = LIMIT_PAGE_DEFAULT_ROWS};
    guint given = 0;
    g_auto(GStrv) pairs = g_strsplit(text, "&", 0);
    for (char **pair = pairs; *pair; pair++) {
        if (!**pair)
            continue;
        const char *value = cut_value(*pair);
        const ParameterSpec *spec = find_spec(*pair);
        if (!spec || !(allowed & spec->bit)) {
            if (allowed & PARAMETER_OTHERS)
                continue;
            return refuse_unknown(*pair, allowed, error);
        }
        if (given & spec->bit)
            return http_fail(error, HTTP_ERROR_BAD_PARAMETER, "%s: given twice", spec->name);
        given |= spec->bit;
        if (!parse_value(spec, value, query, error))
            return FALSE;
    }
    if (query->format == FORMAT_CSV && !(allowed & (PARAMETER_LIMIT | PARAMETER_ROUND)))
        return http_fail(error, HTTP_ERROR_BAD_PARAMETER, "format: only lists come as csv");
    if (query->last_ended_first && query->state == STATE_LIVE)
        return http_fail(error, HTTP_ERROR_BAD_PARAMETER,
                         "order: a live match has not ended; leave out state=live");
    return TRUE;
}

void query_set(Query *query, const char *name, const char *value)
{
    const ParameterSpec *spec = find_spec(name);
    spec->parse(value, (char *)query + spec->offset, NULL);
}

char *query_text_with(const char *text, const char *name, const char *value)
{
    GString *changed = g_string_new(NULL);
    g_autofree char *prefix = g_strconcat(name, "=", NULL);
    g_auto(GStrv) pairs = g_strsplit(text, "&", 0);
    for (char **pair = pairs; *pair; pair++) {
        if (**pair && !g_str_has_prefix(*pair, prefix))
            g_string_append_printf(changed, "%s&", *pair);
    }
    g_string_append(changed, prefix);
    g_string_append_uri_escaped(changed, value, ":", FALSE);
    return g_string_free(changed, FALSE);
}

MatchFilter query_filter(const Query *query)
{
    return (MatchFilter){.player = query->player[0] ? query->player : NULL,
                         .game = query->game,
                         .since_ms = query->since_ms,
                         .until_ms = query->until_ms,
                         .before_id = query->before,
                         .last_ended_first = query->last_ended_first};
}
