/* A target's main() where there is no libFuzzer: runs the files given, or else the target's corpus,
 * and prints TAP. */
#include "tools/fuzzers/support/fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HANG_SECONDS 120

static int run_file(const char *path)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    /* Without the closing zero, so that the sanitizers see a read past the end. */
    g_autofree guint8 *bytes = memcpy(g_malloc(MAX(size, 1)), text, size);
    alarm(HANG_SECONDS);
    LLVMFuzzerTestOneInput(bytes, size);
    return EXIT_SUCCESS;
}

/* In a process of its own, so that a crash fails this input alone. */
static gboolean passes(const char *path)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        exit(run_file(path));
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static int run_files(char **paths)
{
    int n_run = 0;
    int n_failed = 0;
    for (; *paths; paths++) {
        gboolean passed = passes(*paths);
        g_autofree char *name = g_path_get_basename(*paths);
        n_failed += !passed;
        printf("%s %d - %s\n", passed ? "ok" : "not ok", ++n_run, name);
    }
    printf("1..%d\n", n_run);
    return n_failed > 0;
}

int main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    if (argc > 1)
        return run_files(argv + 1);

    g_autofree char *target = g_path_get_basename(argv[0]);
    target[strcspn(target, ".")] = '\0';
    g_autofree char *pattern = g_strdup_printf("tools/fuzzers/corpus/%s/*", target);
    glob_t corpus;
    if (chdir(g_getenv("NOUGHTS_SOURCE_DIR") ?: ".") != 0 || glob(pattern, 0, NULL, &corpus) != 0) {
        printf("Bail out! There is no %s; set NOUGHTS_SOURCE_DIR\n", pattern);
        return EXIT_FAILURE;
    }
    int status = run_files(corpus.gl_pathv);
    globfree(&corpus);
    return status;
}
