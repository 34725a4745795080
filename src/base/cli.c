#include "base/cli.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* GOption only collects the raw bytes: its own conversions depend on the locale and read 010
 * as 8. */
typedef struct {
    const CliOption *option;
    gboolean switched_on;
    GStrv texts;
} RawOption;

static void clear_raw_option(void *raw)
{
    g_strfreev(((RawOption *)raw)->texts);
}

static void clear_value(void *value)
{
    g_free(((CliValue *)value)->text);
}

static GArray *raw_options_for(const CliProgram *program)
{
    GArray *raws = g_array_new(FALSE, FALSE, sizeof(RawOption));
    g_array_set_clear_func(raws, clear_raw_option);
    const CliOption *tables[] = {program->shared_options, program->options};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const CliOption *option = tables[i]; option && option->name; option++) {
            RawOption raw = {.option = option};
            g_array_append_val(raws, raw);
        }
    }
    return raws;
}

static GOptionContext *context_for(const CliProgram *program, GArray *raws, gboolean *version)
{
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (guint i = 0; i < raws->len; i++) {
        RawOption *raw = &g_array_index(raws, RawOption, i);
        gboolean has_value = raw->option->value_name != NULL;
        GOptionEntry entry = {
            .long_name = raw->option->name,
            .arg = has_value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = has_value ? (void *)&raw->texts : (void *)&raw->switched_on,
            .description = raw->option->help,
            .arg_description = raw->option->value_name,
        };
        g_array_append_val(entries, entry);
    }
    GOptionEntry entry = {
        .long_name = "version", .arg_data = version, .description = "Show the version"};
    g_array_append_val(entries, entry);

    GOptionContext *context = g_option_context_new(program->usage);
    g_option_context_set_summary(context, program->summary);
    g_option_context_set_description(context, program->epilogue);
    g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
    return context;
}

static GArray *values_in(const GArray *raws)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(CliValue));
    g_array_set_clear_func(values, clear_value);
    for (guint i = 0; i < raws->len; i++) {
        const RawOption *raw = &g_array_index(raws, RawOption, i);
        if (raw->switched_on) {
            CliValue value = {raw->option, g_strdup("yes")};
            g_array_append_val(values, value);
        }
        for (char **text = raw->texts; text && *text; text++) {
            CliValue value = {raw->option, g_strdup(*text)};
            g_array_append_val(values, value);
        }
    }
    return values;
}

/* GOption prints an ellipsis that the C locale turns into a question mark. */
static void print_plainly(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\xe2\x80\xa6", "...", 0);
    fputs(plain->str, stdout);
}

/* Returns the status to exit with, or -1 to go on. */
static int read_arguments(CliArguments *arguments, int argc, char **argv, void *settings)
{
    const CliProgram *program = arguments->program;
    gboolean version = FALSE;
    g_autoptr(GArray) raws = raw_options_for(program);
    g_autoptr(GOptionContext) context = context_for(program, raws, &version);
    g_autoptr(GError) error = NULL;
    g_autofree char **rest = g_memdup2(argv, (argc + 1) * sizeof *argv);

    GPrintFunc usual = g_set_print_handler(print_plainly);
    gboolean understood = g_option_context_parse(context, &argc, &rest, &error);
    g_set_print_handler(usual);
    if (!understood) {
        g_autofree char *message = text_readable(error->message);
        return cli_usage_error(program, "%s", message);
    }
    if (version) {
        printf("%.*s %s\n", (int)strcspn(program->name, " "), program->name, PACKAGE_VERSION);
        return cli_finish_output(program, EXIT_SUCCESS);
    }

    int first_word = argc > 1 && strcmp(rest[1], "--") == 0 ? 2 : 1;
    arguments->words = g_strdupv(rest + MIN(first_word, argc));
    arguments->values = values_in(raws);
    if (g_strv_length(arguments->words) > program->max_words) {
        g_autofree char *word = text_quote(arguments->words[program->max_words], -1);
        return cli_usage_error(program, "unexpected argument %s", word);
    }
    if (!cli_apply(arguments, settings, &error))
        return cli_usage_error(program, "%s", error->message);
    return -1;
}

/* After `<&-`, the next descriptor that we opened would be read as standard input. Reading one of
 * these ends at once, and writing fails. */
static void fill_closed_standard_descriptors(void)
{
    int fd = open("/dev/null", O_RDONLY);
    while (fd >= 0 && fd <= STDERR_FILENO)
        fd = open("/dev/null", O_RDONLY);
    if (fd >= 0)
        close(fd);
}

CliArguments *cli_parse(const CliProgram *program, int argc, char **argv, void *settings)
{
    /* Only the character set: numbers in our output must not follow the locale. */
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    fill_closed_standard_descriptors();
    g_set_prgname(program->name);

    CliArguments *arguments = g_new0(CliArguments, 1);
    arguments->program = program;
    int status = read_arguments(arguments, argc, argv, settings);
    if (status >= 0) {
        cli_arguments_free(arguments);
        exit(status);
    }
    return arguments;
}

void cli_arguments_free(CliArguments *arguments)
{
    g_clear_pointer(&arguments->values, g_array_unref);
    g_strfreev(arguments->words);
    g_free(arguments);
}

gboolean cli_apply(const CliArguments *arguments, void *settings, GError **error)
{
    for (guint i = 0; i < arguments->values->len; i++) {
        const CliValue *value = &g_array_index(arguments->values, CliValue, i);
        const CliOption *option = value->option;
        if (!option->parse(option, value->text, (char *)settings + option->offset, error)) {
            g_prefix_error(error, "--%s: ", option->name);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean cli_was_given(const CliArguments *arguments, const char *name)
{
    for (guint i = 0; i < arguments->values->len; i++) {
        if (strcmp(g_array_index(arguments->values, CliValue, i).option->name, name) == 0)
            return TRUE;
    }
    return FALSE;
}

G_GNUC_PRINTF(2, 0)
static void print_error(const CliProgram *program, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", program->name, message);
}

int cli_usage_error(const CliProgram *program, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(program, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program->name);
    return EXIT_USAGE;
}

int cli_failure(const CliProgram *program, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(program, format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

int cli_finish_output(const CliProgram *program, int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_failure(program, "cannot write the output: %s", g_strerror(errno));
    return status;
}
