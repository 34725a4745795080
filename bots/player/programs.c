#include "bots/player/programs_private.h"

#include "base/error.h"
#include "base/text.h"
#include "bots/player/recipe.h"
#include "bots/player/sandbox.h"
#include "bots/player/supervisor.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_INSIDE "/bot"
#define BUILT_INSIDE "/built/bot"

typedef struct {
    Recipe recipe;
    char *built;   /* A temporary file, or NULL. */
    char *problem; /* Why it cannot start, or NULL. */
} Prepared;

struct Programs {
    ProgramOptions options;
    Sandbox *sandbox;     /* Or NULL. */
    GHashTable *prepared; /* By folder. */
};

void command_clear(Command *command)
{
    g_strfreev(command->arguments);
    g_strfreev(command->environment);
    g_free(command->directory);
}

static void prepared_free(void *data)
{
    Prepared *prepared = data;
    if (prepared->built)
        g_unlink(prepared->built);
    recipe_clear(&prepared->recipe);
    g_free(prepared->built);
    g_free(prepared->problem);
    g_free(prepared);
}

static Command plain_command(char **arguments, const char *directory)
{
    /* Only we may speak to the service manager. */
    return (Command){.arguments = g_strdupv(arguments),
                     .environment = g_environ_unsetenv(g_get_environ(), "NOTIFY_SOCKET"),
                     .directory = g_strdup(directory)};
}

static Command command_in_sandbox(const Programs *programs, char **arguments,
                                  SandboxSettings settings)
{
    if (!settings.memory_bytes) {
        settings.memory_bytes = programs->options.memory_bytes ?: LIMIT_SANDBOX_MEMORY_BYTES;
        settings.scratch_bytes = LIMIT_SANDBOX_SCRATCH_BYTES;
    }
    return (Command){.arguments = sandbox_wrap(programs->sandbox, &settings, arguments),
                     .environment = g_new0(char *, 1),
                     .memory_bytes = settings.memory_bytes};
}

/* A linker says "error" only in its last line, which does not give the cause. */
static const char *find_complaint(const char *said)
{
    static const char *const signs[] = {"multiple definition", "undefined reference", "error",
                                        "not found"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *found = strstr(said, signs[i]);
        if (found)
            return found;
    }
    return said;
}

/* Fails with the first error that it printed, or else its first line. */
static gboolean run_to_end(const Command *command, int output, StderrLog *log, GError **error)
{
    const int fds[] = {open("/dev/null", O_RDONLY | O_CLOEXEC), output,
                       memfd_create("errors", MFD_CLOEXEC)};
    Supervisor supervisor = {0};
    int status = 0;
    gboolean started = supervisor_start(&supervisor, command->directory, command->arguments,
                                        command->environment, fds, error);
    gboolean ended = started && supervisor_await_status(&supervisor, LIMIT_COMPILE_MS, &status);
    if (started)
        supervisor_finish(&supervisor);
    char said[LIMIT_BOT_PIPE_BYTES] = "";
    ssize_t length = pread(fds[2], said, sizeof said - 1, 0);
    close(fds[0]);
    close(fds[2]);
    if (!ended)
        return started && fail(error, "that took more than %d s", LIMIT_COMPILE_MS / SECOND_MS);
    if (status == 0)
        return TRUE;
    if (log && length > 0)
        stderr_log_add(log, said, (size_t)length);
    const char *line = find_complaint(said);
    while (line > said && line[-1] != '\n')
        line--;
    g_autofree char *first = g_strndup(line, MIN(strcspn(line, "\n"), LIMIT_BOT_COMMENT_BYTES));
    g_autofree char *shown = text_readable(first);
    return fail(error, "%s", *shown ? shown : "it failed without a message");
}

Programs *programs_new(const ProgramOptions *options, GError **error)
{
    g_autoptr(Programs) programs = g_new0(Programs, 1);
    programs->options = *options;
    programs->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, prepared_free);
    if (!options->sandbox)
        return g_steal_pointer(&programs);
    programs->sandbox = sandbox_new();
    g_auto(Command) trial = command_in_sandbox(programs, (char *[]){(char[]){"true"}, NULL},
                                               (SandboxSettings){.directory = "/"});
    g_autoptr(GError) cause = NULL;
    if (run_to_end(&trial, STDERR_FILENO, NULL, &cause))
        return g_steal_pointer(&programs);
    fail(error,
         "the sandbox is not available, so no bot was started: %s\n"
         "It needs bubblewrap 0.8 or later, and a system that allows user namespaces. If you trust "
         "every bot with your files, use --no-sandbox.",
         cause->domain == G_SPAWN_ERROR ? "bwrap cannot be run" : cause->message);
    return NULL;
}

void programs_free(Programs *programs)
{
    g_clear_pointer(&programs->sandbox, sandbox_free);
    g_hash_table_unref(programs->prepared);
    g_free(programs);
}

ProgramOptions programs_options(const Programs *programs)
{
    return programs ? programs->options : PROGRAM_OPTIONS_DEFAULT;
}

/* A command sees the folder of each file that it names, or only the file if that folder is wide. */
static void show_named_file(GStrvBuilder *binds, const char *directory, const char *word)
{
    g_autofree char *path = g_canonicalize_filename(word, directory);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = realpath(folder, NULL);
    if (!real || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        g_regex_match_simple("^/(usr|bin|dev|proc|etc)(/|$)", real, G_REGEX_RAW, 0))
        return;
    const char *shown = sandbox_is_too_wide(real) ? path : folder;
    g_strv_builder_add_many(binds, shown, shown, NULL);
}

void programs_find_command(Programs *programs, char **arguments, const char *directory,
                           Command *command)
{
    if (!programs || !programs->sandbox) {
        *command = plain_command(arguments, directory);
        return;
    }
    g_autofree char *real = realpath(directory ?: ".", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (directory && real && !sandbox_is_too_wide(real))
        g_strv_builder_add_many(builder, real, real, NULL);
    for (char **argument = arguments; *argument; argument++) {
        show_named_file(builder, real, *argument);
        /* A shell is given the whole command as one argument. */
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(*argument, NULL, &words, NULL) || !words[1])
            continue;
        for (char **word = words; *word; word++)
            show_named_file(builder, real, *word);
    }
    g_auto(GStrv) binds = g_strv_builder_end(builder);
    *command = command_in_sandbox(
        programs, arguments,
        (SandboxSettings){.directory = real ?: "/", .binds = (const char *const *)binds});
}

static Command command_in_folder(const Programs *programs, const char *folder,
                                 const Prepared *prepared, gboolean is_build)
{
    const Recipe *recipe = &prepared->recipe;
    const char *built = is_build ? NULL : prepared->built;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)(is_build ? recipe->build : recipe->command));
    if (built)
        g_strv_builder_add(builder, programs->sandbox ? BUILT_INSIDE : built);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    if (!programs->sandbox)
        return plain_command(arguments, recipe->directory);
    g_autofree char *rivals = g_path_get_dirname(folder);
    const char *binds[] = {recipe->directory, FOLDER_INSIDE, built, BUILT_INSIDE, NULL};
    return command_in_sandbox(
        programs, arguments,
        (SandboxSettings){.directory = FOLDER_INSIDE,
                          .binds = binds,
                          .hidden = rivals,
                          .memory_bytes = is_build ? LIMIT_COMPILE_MEMORY_BYTES : 0,
                          .scratch_bytes = LIMIT_COMPILE_SCRATCH_BYTES});
}

static gboolean build(const Programs *programs, const char *folder, Prepared *prepared,
                      StderrLog *log, GError **error)
{
    int fd = g_file_open_tmp("noughts-bot-XXXXXX", &prepared->built, error);
    if (fd < 0)
        return FALSE;
    g_auto(Command) command = command_in_folder(programs, folder, prepared, TRUE);
    gboolean is_built = run_to_end(&command, fd, log, error);
    fchmod(fd, S_IRWXU);
    close(fd);
    g_prefix_error(error, "it does not compile: ");
    return is_built;
}

gboolean programs_find_folder_command(Programs *programs, const char *folder, StderrLog *log,
                                      Command *command, GError **error)
{
    if (!programs)
        return fail(error, "a folder can be entered only with --bots");
    Prepared *prepared = g_hash_table_lookup(programs->prepared, folder);
    if (!prepared) {
        prepared = g_new0(Prepared, 1);
        g_hash_table_insert(programs->prepared, g_strdup(folder), prepared);
        g_autoptr(GError) cause = NULL;
        if (!recipe_find(&prepared->recipe, folder, &cause) ||
            (prepared->recipe.build && !build(programs, folder, prepared, log, &cause)))
            prepared->problem = g_strdup(cause->message);
    }
    if (prepared->problem)
        return fail(error, "%s", prepared->problem);
    *command = command_in_folder(programs, folder, prepared, FALSE);
    return TRUE;
}
