#include "bots/player/sandbox.h"

#include "base/limits.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_PATH "/usr/local/bin:/usr/bin:/bin"
/* A range that no account, container or service manager uses. */
#define FIRST_SPARE_UID 0x70000000
#define SPARE_UIDS 0x1000000

#define add(builder, ...) g_strv_builder_add_many(builder, __VA_ARGS__, NULL)

static gboolean contains(const char *folder, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return real && strncmp(real, folder, length) == 0 && (!real[length] || real[length] == '/');
}

gboolean sandbox_is_too_wide(const char *path)
{
    return contains(path, g_get_home_dir()) || contains(path, "/tmp");
}

/* Only the parts that a language needs: a prefix such as ~/.local holds private files too. */
static void show_prefix(Sandbox *sandbox, const char *prefix)
{
    static const char *const parts[] = {"bin", "lib", "lib64", "conf", "pyvenv.cfg"};
    if (contains("/usr", prefix) || sandbox_is_too_wide(prefix))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_ptr_array_add(sandbox->shown, g_build_filename(prefix, parts[i], NULL));
}

/* The query prints the real program, then any further prefixes. Asking gets past the scripts that
 * version managers put on the PATH. */
static void find_language(Sandbox *sandbox, GString *path, const char *program, const char *query)
{
    g_autofree char *found = g_find_program_in_path(program);
    if (!found || (g_str_has_prefix(found, "/usr/bin/") && contains("/usr", found)))
        return;
    const char *ask[] = {"/bin/sh", "-c", query, found, NULL};
    g_autofree char *answer = NULL;
    if (!g_spawn_sync(NULL, (char **)ask, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer,
                      NULL, NULL, NULL) ||
        *answer != '/')
        return;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(answer), "\n", 0);
    g_autofree char *bin = g_path_get_dirname(lines[0]);
    g_autofree char *prefix = g_path_get_dirname(bin);
    g_string_append_printf(path, "%s:", bin);
    if (sandbox_is_too_wide(prefix))
        g_ptr_array_add(sandbox->shown, g_strdup(lines[0]));
    show_prefix(sandbox, prefix);
    for (char **line = lines + 1; *line; line++)
        show_prefix(sandbox, *line);
}

Sandbox *sandbox_new(void)
{
    Sandbox *sandbox = g_new(Sandbox, 1);
    sandbox->shown = g_ptr_array_new_with_free_func(g_free);
    GString *path = g_string_new(NULL);
    find_language(sandbox, path, "python3",
                  "\"$0\" -Ic 'import sys; print(sys.executable); print(sys.base_prefix)'");
    find_language(sandbox, path, "node", "\"$0\" -p process.execPath");
    find_language(sandbox, path, "java", "readlink -f \"$0\"");
    sandbox->path = g_string_free(g_string_append(path, SYSTEM_PATH), FALSE);
    return sandbox;
}

void sandbox_free(Sandbox *sandbox)
{
    g_ptr_array_unref(sandbox->shown);
    g_free(sandbox->path);
    g_free(sandbox);
}

/* Root in a container of its own users is an ordinary user to the kernel. */
static gboolean is_real_root(void)
{
    g_autofree char *map = NULL;
    return getuid() == 0 && (!g_file_get_contents("/proc/self/uid_map", &map, NULL, NULL) ||
                             strstr(map, " 4294967295"));
}

static void show(GStrvBuilder *words, const char *path)
{
    add(words, "--ro-bind-try", path, path);
}

static void show_system(GStrvBuilder *words)
{
    static const char *const folders[] = {"/usr",
                                          "/bin",
                                          "/sbin",
                                          "/lib",
                                          "/lib64",
                                          "/etc/alternatives",
                                          "/etc/ld.so.cache",
                                          "/etc/localtime",
                                          "/etc/java"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *target = g_file_read_link(folders[i], NULL);
        if (target)
            add(words, "--symlink", target, folders[i]);
        else
            show(words, folders[i]);
    }
    g_autoptr(GDir) etc = g_dir_open("/etc", 0, NULL);
    for (const char *name; etc && (name = g_dir_read_name(etc));) {
        g_autofree char *path = g_build_filename("/etc", name, NULL);
        if (g_str_has_prefix(name, "java-"))
            show(words, path);
    }
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        add(words, "--dev-bind", devices[i], devices[i]);
    add(words, "--proc", "/proc", "--remount-ro", "/proc", "--symlink", "/tmp", "/dev/shm",
        "--symlink", "/proc/self/fd", "/dev/fd", "--symlink", "fd/0", "/dev/stdin", "--symlink",
        "fd/1", "/dev/stdout", "--symlink", "fd/2", "/dev/stderr");
}

G_GNUC_PRINTF(2, 3)
static void add_printf(GStrvBuilder *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(words, word);
}

static void add_files(GStrvBuilder *words, const Sandbox *sandbox, const SandboxSettings *settings)
{
    show_system(words);
    add(words, "--perms", "1777", "--size");
    add_printf(words, "%" G_GUINT64_FORMAT, settings->scratch_bytes);
    add(words, "--tmpfs", "/tmp");
    for (guint i = 0; i < sandbox->shown->len; i++)
        show(words, sandbox->shown->pdata[i]);
    const char *secrets[] = {settings->hidden, g_get_home_dir()};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        g_autofree char *real = secrets[i] ? realpath(secrets[i], NULL) : NULL;
        if (real && g_str_has_prefix(real, "/usr/") && !contains(real, "/usr/bin") &&
            !contains(real, "/usr/sbin") && (i > 0 || !contains(g_get_home_dir(), real)))
            add(words, "--size", "4096", "--perms", "0555", "--tmpfs", real);
    }
    for (const char *const *bind = settings->binds; bind && *bind; bind += 2)
        add(words, "--ro-bind", bind[0], bind[1]);
    add(words, "--dir", settings->directory, "--chdir", settings->directory, "--remount-ro", "/");
}

/* The limit on processes does not bind root, so the command gets a user id of its own. It keeps
 * only the right to read the files that are shown to it, whoever owns them. */
static void add_leaving_root(GStrvBuilder *words)
{
    add(words, "--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID",
        "--cap-add", "CAP_SETPCAP", "--cap-add", "CAP_DAC_OVERRIDE", "--", "setpriv",
        "--clear-groups", "--securebits=+no_setuid_fixup", "--inh-caps=-all,+dac_override",
        "--ambient-caps=-all,+dac_override", "--bounding-set=-all,+dac_override");
    int id = FIRST_SPARE_UID + g_random_int_range(0, SPARE_UIDS);
    add_printf(words, "--reuid=%d", id);
    add_printf(words, "--regid=%d", id);
}

GStrv sandbox_wrap(const Sandbox *sandbox, const SandboxSettings *settings, char *const *command)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add(words, "bwrap", "--die-with-parent", "--unshare-pid", "--unshare-net", "--unshare-ipc",
        "--unshare-uts", "--unshare-cgroup-try", "--hostname", "sandbox");
    add(words, "--setenv", "PATH", sandbox->path, "--setenv", "HOME", "/tmp", "--setenv", "USER",
        "bot", "--setenv", "LANG", "C.UTF-8", "--setenv", "TERM", "dumb", "--setenv",
        "PYTHONUNBUFFERED", "1");
    /* These would size themselves for the whole machine, and so pass the limits. */
    add(words, "--setenv", "OMP_NUM_THREADS", "1", "--setenv", "JAVA_TOOL_OPTIONS");
    add_printf(words,
               "-XX:MaxRAM=%" G_GUINT64_FORMAT " -XX:MaxRAMPercentage=50 -XX:+UseSerialGC "
               "-XX:ActiveProcessorCount=2 -XX:-UsePerfData -Xlog:disable",
               settings->memory_bytes);
    add_files(words, sandbox, settings);
    if (is_real_root())
        add_leaving_root(words);
    else
        add(words, "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--");
    /* Set inside, so that processes are counted for this sandbox alone. A limit on address space
     * would stop Java and Node.js, which reserve far more than they use. */
    add(words, "prlimit", "--core=0", "--nproc=" G_STRINGIFY(LIMIT_SANDBOX_THREADS),
        "--nofile=" G_STRINGIFY(LIMIT_SANDBOX_OPEN_FILES));
    add_printf(words, "--data=%" G_GUINT64_FORMAT, settings->memory_bytes);
    add_printf(words, "--fsize=%" G_GUINT64_FORMAT, settings->scratch_bytes);
    add(words, "--");
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}
