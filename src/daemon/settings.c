#include "daemon/settings.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text_file.h"
#include "daemon/config_file.h"
#include "daemon/setting_kinds.h"
#include "daemon/state_dir.h"
#include "games/registry.h"
#include "proto/lab/dialect.h"

#include <string.h>

#define FIELD(name) offsetof(DaemonSettings, name)

typedef struct {
    CliOption option; /* Its parser is the kind's, if it has a kind. */
    const SettingKind *kind;
    const char *default_value;
    SettingScope scope;
} SettingSpec;

/* Those that are flags only come last. */
static const SettingSpec table[] = {
    {.option = {.name = "listen",
                .value_name = "ADDR",
                .help = "The address at which players connect",
                .offset = FIELD(listen)},
     .kind = &kind_address,
     .default_value = "127.0.0.1:7333",
     .scope = SCOPE_RESTART},
    {.option = {.name = "http",
                .value_name = "ADDR|off",
                .help = "The address of the web page and the API",
                .offset = FIELD(http)},
     .kind = &kind_http,
     .default_value = "127.0.0.1:7380",
     .scope = SCOPE_RESTART},
    {.option = {.name = "lab",
                .value_name = "ADDR=DIALECT",
                .help =
                    "Open an extra port, only for lab clients of this dialect; may be repeated"},
     .kind = &kind_lab,
     .scope = SCOPE_RESTART},
    {.option = {.name = "state-dir",
                .value_name = "DIR",
                .help = "The folder for the database (default: ~/.local/state/noughts)",
                .offset = FIELD(state_dir)},
     .kind = &kind_path,
     .scope = SCOPE_RESTART},
    {.option = {.name = "seed",
                .value_name = "N",
                .help = "A number that makes the built-in bot's random choices repeatable",
                .offset = FIELD(seed)},
     .kind = &kind_seed,
     .default_value = "random",
     .scope = SCOPE_RESTART},
    {.option = {.name = "house",
                .value_name = "LEVEL",
                .help = "How well the built-in bot plays: random, easy, medium or best",
                .offset = FIELD(server.hub.house_level)},
     .kind = &kind_level,
     .default_value = "best"},
    {.option =
         {.name = "dialect",
          .value_name = "DIALECT",
          .help = "How lab clients write their moves: a name from --list-dialects, or a JSON file"},
     .kind = &kind_dialect,
     .default_value = "auto"},
    {.option = {.name = "host-name",
                .value_name = "NAME",
                .help = "The name that the server sends to lab clients",
                .offset = FIELD(server.host_name)},
     .kind = &kind_host_name,
     .default_value = HOUSE_NAME},
    {.option = {.name = "turn-time",
                .value_name = "D",
                .help = "How long a player may take over one move",
                .offset = FIELD(server.hub.turn_time_ms),
                .min = 1},
     .kind = &kind_duration,
     .default_value = "10m"},
    {.option = {.name = "grace",
                .value_name = "D",
                .help = "How long a player who lost the connection has to come back",
                .offset = FIELD(server.hub.grace_ms)},
     .kind = &kind_duration,
     .default_value = "30s"},
    {.option = {.name = "max-connections",
                .value_name = "N",
                .help = "How many players and spectators may be connected at once",
                .offset = FIELD(server.max_connections),
                .min = 1,
                .max = G_MAXINT},
     .kind = &kind_number_or_auto,
     .default_value = "auto"},
    {.option = {.name = "max-per-address",
                .value_name = "N",
                .help = "How many connections one other machine may have",
                .offset = FIELD(server.max_per_address),
                .min = 1,
                .max = G_MAXINT},
     .kind = &kind_number,
     .default_value = G_STRINGIFY(LIMIT_PER_ADDRESS_CONNECTIONS)},
    {.option = {.name = "registered-only",
                .help = "Let in only players who were registered with noughtsctl",
                .offset = FIELD(server.hub.registered_only)},
     .kind = &kind_switch},
    {.option = {.name = "tls-cert",
                .value_name = "FILE",
                .help = "Offer players encrypted (TLS) connections, with this certificate",
                .offset = FIELD(tls_cert)},
     .kind = &kind_path},
    {.option = {.name = "tls-key",
                .value_name = "FILE",
                .help = "The certificate's private key",
                .offset = FIELD(tls_key)},
     .kind = &kind_path},
    {.option = {.name = "require-tls",
                .help = "Refuse players from other machines who do not use TLS",
                .offset = FIELD(server.access.requires_tls)},
     .kind = &kind_switch},
    {.option = {.name = "web-play",
                .value_name = "auto|yes|no",
                .help = "Whether people may play on the web page; with auto, only those who can "
                        "reach --listen",
                .offset = FIELD(server.access.play)},
     .kind = &kind_web_play,
     .default_value = "auto"},
    {.option = {.name = "http-host",
                .value_name = "NAME",
                .help = "A host name by which browsers reach the web page; may be repeated",
                .offset = FIELD(server.access)},
     .kind = &kind_http_host},
    {.option = {.name = "trace",
                .help = "Log every message sent and received",
                .offset = FIELD(server.trace)},
     .kind = &kind_switch},
    {.option = {.name = "config",
                .value_name = "FILE",
                .help = "Read settings from this file; flags override them",
                .offset = FIELD(config),
                .parse = cli_text},
     .scope = SCOPE_FLAG_ONLY},
    {.option = {.name = "check-config",
                .help = "Print the settings that the server would use, and exit",
                .offset = FIELD(check_config),
                .parse = cli_switch},
     .scope = SCOPE_FLAG_ONLY},
    {.option = LIST_DIALECTS_OPTION, .scope = SCOPE_FLAG_ONLY},
};

#define N_SETTINGS G_N_ELEMENTS(table)

static gboolean store(DaemonSettings *settings, const SettingSpec *setting, const char *text,
                      GError **error)
{
    void *field = (char *)settings + setting->option.offset;
    return setting->kind->parse(&setting->option, text, field, error);
}

static void clear_lab(void *lab)
{
    dialect_unref(((LabPortSetting *)lab)->dialect);
}

/* The path of a credential that systemd has passed in, or NULL. */
static char *find_credential(const char *name)
{
    const char *directory = g_getenv("CREDENTIALS_DIRECTORY");
    g_autofree char *path = directory ? g_build_filename(directory, name, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

DaemonSettings *settings_new(void)
{
    DaemonSettings *settings = g_new0(DaemonSettings, 1);
    settings->labs = g_array_new(FALSE, FALSE, sizeof(LabPortSetting));
    g_array_set_clear_func(settings->labs, clear_lab);
    settings->state_dir = state_dir_default();
    settings->tls_cert = find_credential("tls-cert");
    settings->tls_key = find_credential("tls-key");
    settings->server.default_game = &tictactoe_rules;
    for (size_t i = 0; i < N_SETTINGS; i++) {
        if (table[i].default_value && !store(settings, &table[i], table[i].default_value, NULL))
            g_assert_not_reached();
    }
    return settings;
}

void settings_free(DaemonSettings *settings)
{
    g_array_unref(settings->labs);
    g_free(settings->state_dir);
    dialect_unref(settings->server.dialect);
    g_free(settings->tls_cert);
    g_free(settings->tls_key);
    g_clear_pointer(&settings->server.certificate, tls_certificate_unref);
    g_free(settings->config);
    g_free(settings);
}

GArray *settings_list_options(void)
{
    GArray *options = g_array_new(TRUE, TRUE, sizeof(CliOption));
    for (size_t i = 0; i < N_SETTINGS; i++) {
        CliOption option = table[i].option;
        if (table[i].kind)
            option.parse = table[i].kind->parse;
        if (table[i].default_value) {
            g_autofree char *help =
                g_strdup_printf("%s (default: %s)", option.help, table[i].default_value);
            option.help = g_intern_string(help);
        }
        g_array_append_val(options, option);
    }
    return options;
}

static gboolean apply_entry(DaemonSettings *settings, const ConfigEntry *entry,
                            const ConfigEntry *earlier, GError **error)
{
    const SettingSpec *setting = &table[entry->key];
    const char *key = setting->option.name;
    if (setting->scope == SCOPE_FLAG_ONLY)
        return fail(error, "%s works only on the command line, as --%s", key, key);
    if (earlier && !setting->kind->repeats && strcmp(earlier->value, entry->value) != 0)
        return fail(error, "%s is already set on line %u; keep one of the two", key, earlier->line);
    if (store(settings, setting, entry->value, error))
        return TRUE;
    g_prefix_error(error, "%s: ", key);
    return FALSE;
}

gboolean settings_apply_text(DaemonSettings *settings, const char *path, const char *text,
                             GError **error)
{
    const char *keys[N_SETTINGS + 1] = {0};
    for (size_t i = 0; i < N_SETTINGS; i++)
        keys[i] = table[i].option.name;
    g_autoptr(GArray) entries = config_parse(path, text, keys, error);
    if (!entries)
        return FALSE;

    g_autofree char *full_path = g_canonicalize_filename(path, NULL);
    g_autofree char *base_dir = g_path_get_dirname(full_path);
    settings->base_dir = base_dir;
    const ConfigEntry *latest[N_SETTINGS] = {0};
    gboolean applied = TRUE;
    for (guint i = 0; applied && i < entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        applied = apply_entry(settings, entry, latest[entry->key], error);
        if (!applied)
            g_prefix_error(error, "%s:%u: ", path, entry->line);
        latest[entry->key] = entry;
    }
    settings->base_dir = NULL;
    return applied;
}

static gboolean load_certificate(DaemonSettings *settings, GError **error)
{
    if (!settings->tls_cert != !settings->tls_key)
        return fail(error, "TLS needs both tls-cert and tls-key, but %s is not set",
                    settings->tls_cert ? "tls-key" : "tls-cert");
    if (!settings->tls_cert)
        return !settings->server.access.requires_tls ||
               fail(error, "require-tls needs a certificate: set tls-cert and tls-key too");
    settings->server.certificate =
        tls_certificate_load(settings->tls_cert, settings->tls_key, error);
    return settings->server.certificate != NULL;
}

DaemonSettings *settings_load(const char *config, const CliArguments *flags, GError **error)
{
    g_autoptr(DaemonSettings) settings = settings_new();
    if (config) {
        g_autofree char *text = text_file_read(config, error);
        if (!text || !settings_apply_text(settings, config, text, error))
            return NULL;
    }
    if (cli_was_given(flags, "lab"))
        g_array_set_size(settings->labs, 0);
    if (cli_was_given(flags, "http-host"))
        settings->server.access.n_hosts = 0;
    return cli_apply(flags, settings, error) && load_certificate(settings, error)
               ? g_steal_pointer(&settings)
               : NULL;
}

static char *describe(const DaemonSettings *settings, const SettingSpec *setting)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    setting->kind->format((const char *)settings + setting->option.offset, values);
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *value = config_quote(values->pdata[i]);
        g_string_append_printf(lines, "%s = %s\n", setting->option.name, value);
    }
    return g_string_free(lines, FALSE);
}

char *settings_describe(const DaemonSettings *settings)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; table[i].scope != SCOPE_FLAG_ONLY; i++) {
        g_autofree char *lines = describe(settings, &table[i]);
        g_string_append(text, lines);
    }
    return g_string_free(text, FALSE);
}

char *settings_list_changes(const DaemonSettings *old, const DaemonSettings *new,
                            SettingScope scope)
{
    GString *keys = g_string_new(NULL);
    for (size_t i = 0; table[i].scope != SCOPE_FLAG_ONLY; i++) {
        g_autofree char *before = describe(old, &table[i]);
        g_autofree char *after = describe(new, &table[i]);
        if (table[i].scope == scope && strcmp(before, after) != 0)
            g_string_append_printf(keys, "%s%s", keys->len ? ", " : "", table[i].option.name);
    }
    return g_string_free(keys, FALSE);
}

ServerSettings settings_for_server(const DaemonSettings *settings)
{
    ServerSettings server = settings->server;
    server.seed = settings->seed.is_fixed ? settings->seed.value : secret_seed();
    return server;
}
