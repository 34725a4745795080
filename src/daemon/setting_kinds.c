#include "daemon/setting_kinds.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "daemon/settings.h"
#include "proto/lab/dialect.h"

#include <string.h>

static void format_switch(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, g_strdup(*(const gboolean *)field ? "yes" : "no"));
}

const SettingKind kind_switch = {.parse = cli_switch, .format = format_switch};

static void format_number(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, g_strdup_printf("%" G_GUINT64_FORMAT, *(const guint64 *)field));
}

const SettingKind kind_number = {.parse = cli_number, .format = format_number};

static gboolean parse_number_or_auto(const CliOption *option, const char *text, void *field,
                                     GError **error)
{
    *(guint64 *)field = 0;
    return g_ascii_strcasecmp(text, "auto") == 0 || cli_number(option, text, field, error);
}

static void format_number_or_auto(const void *field, GPtrArray *values)
{
    if (*(const guint64 *)field)
        format_number(field, values);
    else
        g_ptr_array_add(values, g_strdup("auto"));
}

const SettingKind kind_number_or_auto = {.parse = parse_number_or_auto,
                                         .format = format_number_or_auto};

static void format_duration(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, duration_format(*(const gint64 *)field));
}

const SettingKind kind_duration = {.parse = cli_duration, .format = format_duration};

static gboolean parse_level(const CliOption *option, const char *text, void *field, GError **error)
{
    return level_parse(text, field, error);
}

static void format_level(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, g_strdup(level_name(*(const Level *)field)));
}

const SettingKind kind_level = {.parse = parse_level, .format = format_level};

static void format_host_name(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, g_strdup(field));
}

const SettingKind kind_host_name = {.parse = cli_host_name, .format = format_host_name};

static void format_address(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, address_format(field));
}

static gboolean parse_address(const CliOption *option, const char *text, void *field,
                              GError **error)
{
    return address_parse(text, DEFAULT_GAME_PORT, field, error);
}

const SettingKind kind_address = {.parse = parse_address, .format = format_address};

static gboolean parse_http(const CliOption *option, const char *text, void *field, GError **error)
{
    HttpSetting *http = field;
    /* Otherwise `no` and `yes` would pass for host names. */
    if (cli_switch(option, text, &http->is_on, NULL))
        return TRUE;
    http->is_on = TRUE;
    return address_parse(text, DEFAULT_HTTP_PORT, &http->address, error);
}

static void format_http(const void *field, GPtrArray *values)
{
    const HttpSetting *http = field;
    g_ptr_array_add(values, http->is_on ? address_format(&http->address) : g_strdup("off"));
}

const SettingKind kind_http = {.parse = parse_http, .format = format_http};

static gboolean parse_web_play(const CliOption *option, const char *text, void *field,
                               GError **error)
{
    gboolean is_on = FALSE;
    gboolean is_auto = g_ascii_strcasecmp(text, "auto") == 0;
    if (!is_auto && !cli_switch(option, text, &is_on, NULL)) {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error, "%s is not auto, yes or no", quoted);
    }
    *(WebPlay *)field = is_auto ? WEB_PLAY_AUTO : is_on ? WEB_PLAY_YES : WEB_PLAY_NO;
    return TRUE;
}

static void format_web_play(const void *field, GPtrArray *values)
{
    static const char *const names[] = {
        [WEB_PLAY_AUTO] = "auto", [WEB_PLAY_YES] = "yes", [WEB_PLAY_NO] = "no"};
    g_ptr_array_add(values, g_strdup(names[*(const WebPlay *)field]));
}

const SettingKind kind_web_play = {.parse = parse_web_play, .format = format_web_play};

/* The name is kept as a browser sends it: in ASCII, and without a last dot. */
static gboolean parse_http_host(const CliOption *option, const char *text, void *field,
                                GError **error)
{
    WebAccess *access = field;
    g_autofree char *name = g_utf8_validate(text, -1, NULL) ? g_hostname_to_ascii(text) : NULL;
    if (name && g_str_has_suffix(name, "."))
        name[strlen(name) - 1] = '\0';
    if (!name || strlen(name) >= sizeof access->hosts[0] ||
        !(g_hostname_is_ip_address(name) ||
          g_regex_match_simple("^[a-z0-9_-]+(\\.[a-z0-9_-]+)*\\z", name, G_REGEX_CASELESS, 0))) {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error,
                    "%s is not a host name; give one name alone, such as games.example.org, "
                    "without http://, a port or a path",
                    quoted);
    }
    if (access->n_hosts == MOST_HTTP_HOSTS)
        return fail(error, "at most %d names can be given", MOST_HTTP_HOSTS);
    g_strlcpy(access->hosts[access->n_hosts++], name, sizeof access->hosts[0]);
    return TRUE;
}

static void format_http_host(const void *field, GPtrArray *values)
{
    const WebAccess *access = field;
    for (guint i = 0; i < access->n_hosts; i++)
        g_ptr_array_add(values, g_strdup(access->hosts[i]));
}

const SettingKind kind_http_host = {
    .parse = parse_http_host, .format = format_http_host, .repeats = TRUE};

static gboolean parse_seed(const CliOption *option, const char *text, void *field, GError **error)
{
    SeedSetting *seed = field;
    seed->is_fixed = g_ascii_strcasecmp(text, "random") != 0;
    return !seed->is_fixed || cli_number(option, text, &seed->value, error);
}

static void format_seed(const void *field, GPtrArray *values)
{
    const SeedSetting *seed = field;
    if (seed->is_fixed)
        format_number(&seed->value, values);
    else
        g_ptr_array_add(values, g_strdup("random"));
}

const SettingKind kind_seed = {.parse = parse_seed, .format = format_seed};

/* No shell expands a ~ in a config file, or after the = of a flag. */
static char *resolve_path(const DaemonSettings *settings, const char *path)
{
    g_autofree char *in_home =
        g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL) : NULL;
    return g_canonicalize_filename(in_home ?: path, settings->base_dir);
}

static gboolean parse_path(const CliOption *option, const char *text, void *field, GError **error)
{
    const DaemonSettings *settings = (void *)((char *)field - option->offset);
    g_autofree char *resolved = resolve_path(settings, text);
    return cli_text(option, *text ? resolved : "", field, error);
}

static void format_path(const void *field, GPtrArray *values)
{
    const char *path = *(char *const *)field;
    if (path)
        g_ptr_array_add(values, g_strdup(path));
}

const SettingKind kind_path = {.parse = parse_path, .format = format_path};

static Dialect *find_dialect(const DaemonSettings *settings, const char *text, GError **error)
{
    Dialect *built_in = dialect_built_in(text);
    if (built_in)
        return built_in;
    /* A bare word that names no file is left to fail as a name, which lists the names. */
    g_autofree char *path = resolve_path(settings, text);
    gboolean is_file = strpbrk(text, "/.") || g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return dialect_load(is_file ? path : text, error);
}

static gboolean parse_dialect(const CliOption *option, const char *text, void *field,
                              GError **error)
{
    DaemonSettings *settings = field;
    g_autoptr(Dialect) dialect = find_dialect(settings, text, error);
    if (!dialect)
        return FALSE;
    if (dialect_host_speaks_first(dialect))
        return fail(error,
                    "in %s the host speaks first, which needs a port of its own: use "
                    "--lab ADDR=DIALECT",
                    dialect->name);
    g_clear_pointer(&settings->server.dialect, dialect_unref);
    settings->server.dialect = g_steal_pointer(&dialect);
    return TRUE;
}

static void format_dialect(const void *field, GPtrArray *values)
{
    g_ptr_array_add(values, g_strdup(((const DaemonSettings *)field)->server.dialect->name));
}

const SettingKind kind_dialect = {.parse = parse_dialect, .format = format_dialect};

static gboolean parse_lab(const CliOption *option, const char *text, void *field, GError **error)
{
    DaemonSettings *settings = field;
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2) {
        g_autofree char *quoted = text_quote(text, -1);
        return fail(error, "%s is not ADDR=DIALECT, such as :7334=digits0", quoted);
    }
    LabPortSetting lab = {0};
    if (!address_parse(g_strstrip(parts[0]), DEFAULT_GAME_PORT, &lab.address, error))
        return FALSE;
    lab.dialect = find_dialect(settings, g_strstrip(parts[1]), error);
    if (!lab.dialect)
        return FALSE;
    g_array_append_val(settings->labs, lab);
    return TRUE;
}

static void format_lab(const void *field, GPtrArray *values)
{
    const GArray *labs = ((const DaemonSettings *)field)->labs;
    for (guint i = 0; i < labs->len; i++) {
        const LabPortSetting *lab = &g_array_index(labs, LabPortSetting, i);
        g_autofree char *address = address_format(&lab->address);
        g_ptr_array_add(values, g_strconcat(address, "=", lab->dialect->name, NULL));
    }
}

const SettingKind kind_lab = {.parse = parse_lab, .format = format_lab, .repeats = TRUE};
