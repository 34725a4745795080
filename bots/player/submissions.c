#include "bots/player/submissions.h"

#include "base/error.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

static gboolean is_clutter(const char *name)
{
    static const char *const clutter[] = {"__MACOSX",  "__pycache__", "lost+found",
                                          "Thumbs.db", "desktop.ini", NULL};
    return *name == '.' || g_strv_contains(clutter, name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv submissions_read_directory(const char *directory, GError **error)
{
    DIR *stream = opendir(directory);
    if (!stream) {
        const char *cause = g_strerror(errno);
        g_autofree char *shown = text_readable(directory);
        fail(error, "cannot read the folder %s: %s", shown, cause);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (!is_clutter(entry->d_name))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    closedir(stream);
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static void submission_free(void *data)
{
    Submission *submission = data;
    g_free(submission->title);
    g_free(submission->strategy);
    g_free(submission);
}

/* A long name keeps its beginning, which in a download from a course's site is the student's. */
static Submission *submission_new(const char *folder, const char *path)
{
    Submission *submission = g_new0(Submission, 1);
    submission->title = text_readable(folder);
    submission->strategy = g_strconcat(FOLDER_PREFIX, path, NULL);
    name_from_text(folder, submission->name);
    if (!*submission->name)
        g_strlcpy(submission->name, GUEST_NAME, NAME_SIZE);
    return submission;
}

static void add_number(Submission *submission, GHashTable *taken)
{
    g_autofree char *stem = g_strdup(submission->name);
    for (guint n = 2;
         !name_check(submission->name, NULL) || g_hash_table_contains(taken, submission->name);
         n++) {
        g_autofree char *number = g_strdup_printf("%u", n);
        g_snprintf(submission->name, NAME_SIZE, "%.*s%s", (int)(LIMIT_NAME_BYTES - strlen(number)),
                   stem, number);
    }
}

/* Folders that are spelled as names choose first, and numbers are given last, so that nobody loses
 * their own name to another's. */
static void make_names_distinct(GPtrArray *submissions, GPtrArray *notes)
{
    enum {
        EXACT,
        SPELLED,
        NUMBERED
    };
    g_autoptr(GHashTable) taken = g_hash_table_new(name_hash, name_equal);
    g_autofree gboolean *is_named = g_new0(gboolean, submissions->len);
    for (int pass = EXACT; pass <= NUMBERED; pass++) {
        for (guint i = 0; i < submissions->len; i++) {
            Submission *submission = submissions->pdata[i];
            if (is_named[i] || (pass == EXACT && strcmp(submission->name, submission->title) != 0))
                continue;
            if (pass == NUMBERED)
                add_number(submission, taken);
            if (pass == NUMBERED && notes)
                g_ptr_array_add(notes, g_strdup_printf("the folder %s plays as %s, since its own "
                                                       "name is taken",
                                                       submission->title, submission->name));
            is_named[i] = !name_is_reserved(submission->name) &&
                          !g_hash_table_contains(taken, submission->name);
            if (is_named[i])
                g_hash_table_add(taken, submission->name);
        }
    }
}

/* A list of grades is no entrant, but an archive or a program is probably someone's work. */
static void note_file(const char *name, GPtrArray *notes)
{
    g_autofree char *shown = text_readable(name);
    if (notes && g_regex_match_simple("\\.(zip|tar|t?gz|7z|rar|py|js|java|jar|c|cc|cpp)$", shown,
                                      G_REGEX_CASELESS, 0))
        g_ptr_array_add(notes, g_strdup_printf("%s is left out, since it is a file: to enter it, "
                                               "unpack or move it into a folder of its own",
                                               shown));
}

GPtrArray *submissions_list(const char *directory, GPtrArray *notes, GError **error)
{
    g_auto(GStrv) names = submissions_read_directory(directory, error);
    if (!names)
        return NULL;
    g_autofree char *absolute = realpath(directory, NULL);
    g_autoptr(GPtrArray) submissions = g_ptr_array_new_with_free_func(submission_free);
    for (char **name = names; absolute && *name; name++) {
        g_autofree char *path = g_build_filename(absolute, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(submissions, submission_new(*name, path));
        else
            note_file(*name, notes);
    }
    if (submissions->len == 0) {
        g_autofree char *shown = text_readable(directory);
        fail(error, "%s has no folders in it: put each bot in a folder of its own there", shown);
        return NULL;
    }
    make_names_distinct(submissions, notes);
    return g_steal_pointer(&submissions);
}
