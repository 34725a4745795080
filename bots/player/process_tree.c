#include "bots/player/process_tree.h"

#include <string.h>

static char *read_task_file(const char *tasks, const char *task, const char *name)
{
    g_autofree char *path = g_build_filename(tasks, task, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static gboolean is_tree_idle(const char *pid)
{
    g_autofree char *tasks = g_build_filename("/proc", pid, "task", NULL);
    g_autoptr(GDir) directory = g_dir_open(tasks, 0, NULL);
    if (!directory)
        return FALSE;
    for (const char *task; (task = g_dir_read_name(directory));) {
        g_autofree char *stat = read_task_file(tasks, task, "stat");
        const char *name_end = strrchr(stat, ')');
        if (!name_end || !g_str_has_prefix(name_end, ") S"))
            return FALSE;
        g_autofree char *list = read_task_file(tasks, task, "children");
        g_auto(GStrv) children = g_strsplit(g_strstrip(list), " ", 0);
        for (char **child = children; *child; child++) {
            if (!is_tree_idle(*child))
                return FALSE;
        }
    }
    return TRUE;
}

static guint64 field_bytes(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? g_ascii_strtoull(found + strlen(key), NULL, 10) * 1024 : 0;
}

/* A page that processes share counts once among them. */
static guint64 descendants_bytes(const char *pid)
{
    guint64 bytes = 0;
    g_autofree char *tasks = g_build_filename("/proc", pid, "task", NULL);
    g_autoptr(GDir) directory = g_dir_open(tasks, 0, NULL);
    for (const char *task; directory && (task = g_dir_read_name(directory));) {
        g_autofree char *list = read_task_file(tasks, task, "children");
        g_auto(GStrv) children = g_strsplit(g_strstrip(list), " ", 0);
        for (char **child = children; *child; child++) {
            g_autofree char *sizes = read_task_file("/proc", *child, "smaps_rollup");
            bytes += field_bytes(sizes, "Pss_Anon:") + field_bytes(sizes, "Pss_Shmem:") +
                     descendants_bytes(*child);
        }
    }
    return bytes;
}

guint64 process_tree_memory_bytes(GPid root)
{
    g_autofree char *pid = g_strdup_printf("%d", root);
    return descendants_bytes(pid);
}

gboolean process_tree_is_idle(GPid root)
{
    g_autofree char *pid = g_strdup_printf("%d", root);
    return is_tree_idle(pid);
}
