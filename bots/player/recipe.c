#include "bots/player/recipe.h"

#include "base/error.h"
#include "base/limits.h"
#include "bots/player/sandbox.h"
#include "bots/player/submissions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BOM "\xef\xbb\xbf"
#define ANY_STEM "[^/]*"
#define IN_SCRATCH "set -e; t=$(mktemp -d); trap 'rm -rf \"$t\"' EXIT; "
#define COMPILE(compiler)                                                                          \
    compiler " -O2 -pthread -I. -Iinclude -o \"$t/bot\" \"$@\" -lm >&2; cat \"$t/bot\""
/* After sync_with_stdio(false), not even a terminal makes cout flush. */
#define UNBUFFER_COUT                                                                              \
    "printf '#include <iostream>\\nstatic auto &out = std::cout << std::unitbuf;\\n' "             \
    ">\"$t/o.cc\"; "
/* javac refuses a byte order mark. The main class is one with a main(String[]), by preference Bot
 * or Main. */
#define COMPILE_JAVA                                                                               \
    IN_SCRATCH                                                                                     \
    "mkdir \"$t/s\" \"$t/c\"; cp --parents \"$@\" \"$t/s\"; cd \"$t/s\"; "                         \
    "LC_ALL=C sed -i '1s/^" BOM "//' \"$@\"; javac -encoding UTF-8 -d ../c \"$@\" >&2; cd ../c; "  \
    "all=$(grep -rlaF '([Ljava/lang/String;)V' . | xargs -r grep -la main | sort); "               \
    "main=$({ echo \"$all\" | grep -E '/(Bot|Main).class' || echo \"$all\"; } | head -n 1); "      \
    "[ -n \"$main\" ] || { echo 'error: no class has a main method' >&2; exit 1; }; "              \
    "main=${main#./}; jar cfe ../bot.jar \"$(echo \"${main%.class}\" | tr / .)\" . >&2; "          \
    "cat ../bot.jar"

typedef struct {
    const char *suffix; /* A pattern. */
    const char *runner; /* Words, or "" for a program that runs by itself. */
    const char *build;  /* A script that is given all the sources; or NULL. */
} Language;

static const Language languages[] = {
    {"py", "python3 -u", NULL},
    {"[cm]?js", "node", NULL},
    {"java", "java -jar", COMPILE_JAVA},
    {"(cpp|cc|cxx)", "", IN_SCRATCH UNBUFFER_COUT COMPILE("c++ -std=gnu++20 \"$t/o.cc\"")},
    {"c", "", IN_SCRATCH COMPILE("cc")},
    {"jar", "java -jar", NULL},
};

static gboolean is_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Adds relative paths. Links to folders are not followed, since they may lead anywhere. */
static void list_files(const char *root, const char *below, int levels, GPtrArray *files)
{
    g_autofree char *directory = g_build_filename(root, below, NULL);
    g_auto(GStrv) names = submissions_read_directory(directory, NULL);
    for (char **name = names; name && *name && files->len < LIMIT_SUBMISSION_FILES; name++) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        g_autofree char *relative = g_build_filename(below, *name, NULL);
        if (!is_folder(path))
            g_ptr_array_add(files, g_steal_pointer(&relative));
        else if (levels > 0)
            list_files(root, relative, levels - 1, files);
    }
}

/* The files whose whole name fits the stem and the suffix, in any case. */
static GStrv find_files(const char *root, int levels, const char *stem, const char *suffix)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    list_files(root, ".", levels, files);
    g_autofree char *pattern = g_strconcat("/", stem, *suffix ? "\\." : "", suffix, "$", NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (guint i = 0; i < files->len; i++) {
        if (g_regex_match_simple(pattern, files->pdata[i], G_REGEX_CASELESS | G_REGEX_RAW, 0))
            g_strv_builder_add(found, files->pdata[i]);
    }
    return g_strv_builder_end(found);
}

static GStrv words_and(const char *words, const char *const *more)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) split = g_strsplit(words, " ", 0);
    g_strv_builder_addv(builder, (const char **)split);
    g_strv_builder_addv(builder, (const char **)more);
    return g_strv_builder_end(builder);
}

/* By name alone, since the path on a #! line is that of the author's machine. */
static char *interpreter_of(const char *script)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^#! *(?:\\S*/)?(?:env +(?:-S +)?)?(?:\\S*/)?(\\S+)(.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, script, 0, &match))
        return g_strdup("bash");
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *flags = g_match_info_fetch(match, 2);
    return g_strconcat(g_str_has_prefix(name, "python") ? "python3 -u" : name, g_strchomp(flags),
                       NULL);
}

static gboolean use_run_file(Recipe *recipe, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(recipe->directory, name, NULL);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *inside = g_strconcat(recipe->directory, "/", NULL);
    /* We read it with our own rights, so a link must not bring in another's file. */
    if (!real || !g_str_has_prefix(real, inside) || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return fail(error, "its run file must be a file in its folder, not a link out of it");
    g_autoptr(GMappedFile) file = g_mapped_file_new(real, FALSE, error);
    if (!file)
        return FALSE;
    size_t length = g_mapped_file_get_length(file);
    g_autofree char *start =
        g_strndup(g_mapped_file_get_contents(file) ?: "", MIN(length, LIMIT_USER_FILE_BYTES));
    if (g_str_has_prefix(start, "\177ELF")) {
        /* The copy can be made executable. */
        gboolean can_run = g_file_test(real, G_FILE_TEST_IS_EXECUTABLE);
        recipe->build = can_run ? NULL : words_and("cat", (const char *[]){name, NULL});
        recipe->command = words_and("", (const char *[]){can_run ? name : NULL, NULL});
        return TRUE;
    }
    g_autoptr(GString) text =
        g_string_new(start + (g_str_has_prefix(start, BOM) ? strlen(BOM) : 0));
    g_string_replace(text, "\r\n", "\n", 0);
    g_autofree char *interpreter = interpreter_of(text->str);
    /* Of the usual interpreters, only shells stumble over CRLF, so they get the mended text. */
    if (strlen(start) == length &&
        g_regex_match_simple("^(ba|da|z|k)?sh( |$)", interpreter, G_REGEX_RAW, 0))
        recipe->command = words_and(interpreter, (const char *[]){"-c", text->str, name, NULL});
    else
        recipe->command = words_and(interpreter, (const char *[]){name, NULL});
    return TRUE;
}

/* Tests have a main() of their own, or need a library that is not here. */
static void add_sources(GStrvBuilder *build, char *const *sources)
{
    for (; *sources; sources++) {
        if (!g_regex_match_simple("/tests?[/_.]|_tests?\\.|Tests?\\.java$", *sources, G_REGEX_RAW,
                                  0))
            g_strv_builder_add(build, *sources);
    }
}

static gboolean use_language(Recipe *recipe, const Language *language, const char *stem, int levels)
{
    /* A script that is deep in a project, and has no telling name, is probably only a tool. */
    if (!language->build && g_str_equal(stem, ANY_STEM))
        levels = 0;
    g_auto(GStrv) found = find_files(recipe->directory, levels, stem, language->suffix);
    if (!found[0] || (!language->build && found[1]))
        return FALSE;
    recipe->command =
        words_and(language->runner, (const char *[]){language->build ? NULL : found[0], NULL});
    if (!language->build)
        return TRUE;
    g_auto(GStrv) sources =
        find_files(recipe->directory, LIMIT_SUBMISSION_DEPTH_LEVELS, ANY_STEM, language->suffix);
    g_autoptr(GStrvBuilder) build = g_strv_builder_new();
    g_strv_builder_add_many(build, "sh", "-c", language->build, "compile", NULL);
    if (sources[0] && !sources[1])
        g_strv_builder_add(build, sources[0]);
    else
        add_sources(build, sources);
    recipe->build = g_strv_builder_end(build);
    return TRUE;
}

static gboolean use_any_language(Recipe *recipe, const char *stem, int levels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        if (use_language(recipe, &languages[i], stem, levels))
            return TRUE;
    }
    return FALSE;
}

/* Unpacking an archive adds a level. */
static gboolean enter_only_folder(Recipe *recipe)
{
    g_auto(GStrv) names = submissions_read_directory(recipe->directory, NULL);
    g_autofree char *only = NULL;
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(recipe->directory, *name, NULL);
        if (is_folder(path) && only)
            return FALSE;
        if (is_folder(path))
            only = g_steal_pointer(&path);
    }
    if (!only)
        return FALSE;
    g_free(recipe->directory);
    recipe->directory = g_steal_pointer(&only);
    return TRUE;
}

gboolean recipe_find(Recipe *recipe, const char *folder, GError **error)
{
    *recipe = (Recipe){.directory = realpath(folder, NULL)};
    if (!recipe->directory)
        return fail(error, "its folder is gone");
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *inside = g_strconcat(recipe->directory, "/", NULL);
    g_autofree char *target_parent = g_path_get_dirname(recipe->directory);
    if (sandbox_is_too_wide(recipe->directory) || g_str_has_prefix(folder, inside) ||
        (!is_folder(folder) && strcmp(parent, target_parent) == 0))
        return fail(error, "its folder is a link to other people's files");
    for (int level = 0; level < LIMIT_SUBMISSION_DEPTH_LEVELS; level++) {
        g_auto(GStrv) run = find_files(recipe->directory, 0, "run(\\.sh)?", "");
        if (run[0])
            return use_run_file(recipe, run[0], error);
        if (use_any_language(recipe, "bot", 0) || use_any_language(recipe, "main", 0) ||
            use_any_language(recipe, "index", 0) || use_any_language(recipe, ANY_STEM, 0))
            return TRUE;
        if (!enter_only_folder(recipe))
            break;
    }
    return use_any_language(recipe, "(bot|main)", LIMIT_SUBMISSION_DEPTH_LEVELS) ||
           use_any_language(recipe, ANY_STEM, LIMIT_SUBMISSION_DEPTH_LEVELS) ||
           fail(error, "it is not clear what to start: its folder needs a file called run, bot.py, "
                       "bot.js, Bot.java, bot.c or bot.cpp");
}

void recipe_clear(Recipe *recipe)
{
    g_free(recipe->directory);
    g_strfreev(recipe->build);
    g_strfreev(recipe->command);
}
