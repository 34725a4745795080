/* The daemon's settings. One table describes each setting's flag, its key in the config file and
 * its line in --check-config. */
#pragma once

#include "base/cli.h"
#include "server/server.h"

typedef struct {
    Address address;
    Dialect *dialect;
} LabPortSetting;

typedef struct {
    gboolean is_on;
    Address address;
} HttpSetting;

typedef struct {
    gboolean is_fixed;
    guint64 value;
} SeedSetting;

typedef struct {
    Address listen;
    HttpSetting http;
    GArray *labs; /* LabPortSetting. */
    char *state_dir;
    SeedSetting seed;
    char *tls_cert; /* A path, or NULL. */
    char *tls_key;
    ServerSettings server; /* All but its seed. It has a certificate only from settings_load(). */

    /* Only on the command line. */
    char *config;
    gboolean check_config;

    const char *base_dir; /* Of relative paths: the config file's while it is read, else NULL. */
} DaemonSettings;

/* The defaults. */
DaemonSettings *settings_new(void);
void settings_free(DaemonSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DaemonSettings, settings_free)

/* The table's CliOption elements, ended as cli_parse() wants. */
GArray *settings_list_options(void);

/* Stores the settings in a config file's text, whose path starts each error. */
gboolean settings_apply_text(DaemonSettings *settings, const char *path, const char *text,
                             GError **error);

/* The defaults, then the config file if there is one, then the flags. It reads the certificate. */
DaemonSettings *settings_load(const char *config, const CliArguments *flags, GError **error);

/* One `key = value` a line. */
char *settings_describe(const DaemonSettings *settings);

/* What it takes for a change to a setting to apply. */
typedef enum {
    SCOPE_RELOAD,
    SCOPE_RESTART,
    SCOPE_FLAG_ONLY,
} SettingScope;

/* The keys of that scope whose values differ, joined by commas; empty if there are none. */
char *settings_list_changes(const DaemonSettings *old, const DaemonSettings *new,
                            SettingScope scope);

/* Borrows the dialect. */
ServerSettings settings_for_server(const DaemonSettings *settings);
