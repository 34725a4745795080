/* The kinds of value that settings have: how each is read, and how it is written back. */
#pragma once

#include "base/cli.h"

typedef struct {
    CliParser parse;
    /* Appends the field's values: one, or any number if it repeats. */
    void (*format)(const void *field, GPtrArray *values);
    gboolean repeats;
} SettingKind;

extern const SettingKind kind_switch, kind_number, kind_number_or_auto, kind_duration, kind_level,
    kind_address, kind_http, kind_seed, kind_host_name, kind_web_play, kind_http_host, kind_path;

/* The field of these is the whole DaemonSettings. */
extern const SettingKind kind_dialect, kind_lab;
