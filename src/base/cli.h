/* Command lines, described by tables. Every program gets --help, --version and the same errors. */
#pragma once

#include <glib.h>
#include <stddef.h>

#define EXIT_USAGE 2

typedef struct CliOption CliOption;

/* Stores the text's value in the field, or says what is wrong with it. */
typedef gboolean (*CliParser)(const CliOption *option, const char *text, void *field,
                              GError **error);

struct CliOption {
    const char *name;       /* Without the dashes. A NULL name ends the table. */
    const char *value_name; /* NULL for a switch. */
    const char *help;
    size_t offset; /* Of the field in the program's settings. */
    CliParser parse;
    guint64 min, max; /* For numbers and durations; a max of 0 means the type's own. */
};

/* The parsers, with the type of their field. */
gboolean cli_switch(const CliOption *option, const char *text, void *gboolean_field,
                    GError **error);
gboolean cli_number(const CliOption *option, const char *text, void *guint64_field, GError **error);
gboolean cli_duration(const CliOption *option, const char *text, void *gint64_field,
                      GError **error);
/* The field owns a copy, and frees what it held. */
gboolean cli_text(const CliOption *option, const char *text, void *string_field, GError **error);
/* Appends to a GStrv, which may start as NULL. */
gboolean cli_text_list(const CliOption *option, const char *text, void *strv_field, GError **error);
/* An Address, whose port before the call is the default. */
gboolean cli_address(const CliOption *option, const char *text, void *address_field,
                     GError **error);

typedef struct {
    const char *name;  /* As typed: "noughts play". */
    const char *usage; /* What may follow the options: "[ADDR]". */
    const char *summary;
    const char *epilogue;
    const CliOption *options;
    const CliOption
        *shared_options; /* Options whose struct is the settings' first member; or NULL. */
    guint max_words;
} CliProgram;

typedef struct {
    const CliOption *option;
    char *text;
} CliValue;

typedef struct {
    const CliProgram *program;
    GArray *values; /* CliValue, in the tables' order. */
    GStrv words;    /* The arguments that are not options; never NULL. */
} CliArguments;

/* Stores the options in the settings. Exits after --help, --version or a usage error. */
CliArguments *cli_parse(const CliProgram *program, int argc, char **argv, void *settings);
void cli_arguments_free(CliArguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CliArguments, cli_arguments_free)

/* Stores the same options again, over settings that came from somewhere else. */
gboolean cli_apply(const CliArguments *arguments, void *settings, GError **error);
gboolean cli_was_given(const CliArguments *arguments, const char *name);

/* Each prints "PROGRAM: message" and returns the exit status for it. */
int cli_usage_error(const CliProgram *program, const char *format, ...) G_GNUC_PRINTF(2, 3);
int cli_failure(const CliProgram *program, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Flushes standard output. Returns the status, or reports a failure if any output was lost. */
int cli_finish_output(const CliProgram *program, int status);
