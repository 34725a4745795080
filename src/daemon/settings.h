/* What the operator asked for. One table describes each setting's flag, its key in the config
 * file and its line in --check-config. */
#pragma once

#include "base/cli.h"
#include "server/server.h"

typedef struct {
    Address address;
    Dialect *dialect;
} LabPort;

typedef struct {
    gboolean is_on;
    Address address;
} HttpPort;

typedef struct {
    gboolean is_fixed;
    guint64 value;
} Seed;

typedef struct {
    Address listen;
    HttpPort http;
    GArray *labs; /* LabPort. */
    char *state_dir;
    Seed seed;
    ServerSettings server; /* All but its seed. */

    /* Only on the command line. */
    char *config;
    gboolean check_config;

    const char *base_dir; /* Of relative paths: the config file's while it is read, else NULL. */
} Settings;

/* The defaults. */
Settings *settings_new(void);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* The table's CliOption elements, ended as cli_parse() wants. */
GArray *settings_list_options(void);

/* Stores the settings in a config file's text, whose path starts each error. */
gboolean settings_apply_text(Settings *settings, const char *path, const char *text,
                             GError **error);

/* The defaults, then the config file if there is one, then the flags. */
Settings *settings_load(const char *config, const CliArguments *flags, GError **error);

/* One `key = value` a line. */
char *settings_describe(const Settings *settings);

typedef enum {
    APPLIES_ON_RELOAD,
    APPLIES_ON_RESTART,
    APPLIES_AS_FLAG_ONLY,
} Applies;

/* The keys of that sort whose values differ, joined by commas; empty if there are none. */
char *settings_list_changes(const Settings *old, const Settings *new, Applies applies);

/* Borrows the dialect. */
ServerSettings settings_for_server(const Settings *settings);
