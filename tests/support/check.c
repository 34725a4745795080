#include "tests/support/check.h"

#include "base/log.h"
#include "base/text.h"

#include <CUnit/CUnit.h>
#include <CUnit/TestRun.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>

/* A check inside a loop could otherwise bury the first failure. */
#define MOST_FAILURES_SHOWN 20

static gboolean pass(void)
{
    return CU_assertImplementation(CU_TRUE, 0, "", "", "", CU_FALSE);
}

gboolean check_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (CU_get_number_of_failures() < MOST_FAILURES_SHOWN)
        printf("# %s:%d: %s\n", file, line, message);
    return CU_assertImplementation(CU_FALSE, (unsigned)line, message, file, "", CU_FALSE);
}

gboolean check_true(gboolean held, const char *what, const char *file, int line)
{
    return held ? pass() : check_fail(file, line, "not true: %s", what);
}

gboolean check_int(gint64 actual, gint64 expected, const char *what, const char *file, int line)
{
    if (actual == expected)
        return pass();
    return check_fail(file, line, "%s is %" G_GINT64_FORMAT ", not %" G_GINT64_FORMAT, what, actual,
                      expected);
}

gboolean check_near(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return pass();
    return check_fail(file, line, "%s is %g, not within %g of %g", what, actual, tolerance,
                      expected);
}

static gboolean fail_texts(const char *actual, const char *relation, const char *expected,
                           const char *what, const char *file, int line)
{
    g_autofree char *one = text_escape(actual ? actual : "(null)", -1);
    g_autofree char *other = text_escape(expected ? expected : "(null)", -1);
    return check_fail(file, line, "%s is \"%s\", %s \"%s\"", what, one, relation, other);
}

gboolean check_str(const char *actual, const char *expected, const char *what, const char *file,
                   int line)
{
    if (g_strcmp0(actual, expected) == 0)
        return pass();
    return fail_texts(actual, "not", expected, what, file, line);
}

gboolean check_contains(const char *actual, const char *part, const char *what, const char *file,
                        int line)
{
    if (actual && strstr(actual, part))
        return pass();
    return fail_texts(actual, "without", part, what, file, line);
}

gboolean check_error(GError **error, const char *part, const char *file, int line)
{
    g_autoptr(GError) taken = g_steal_pointer(error);
    const char *message = taken ? taken->message : NULL;
    if (part)
        return check_contains(message, part, "the error", file, line);
    return check_str(message, NULL, "the error", file, line);
}

char *source_path(const char *relative)
{
    const char *root = g_getenv("NOUGHTS_SOURCE_DIR");
    return g_build_filename(root ? root : ".", relative, NULL);
}

TempDir *temp_dir_new(void)
{
    g_autoptr(GError) error = NULL;
    char *path = g_dir_make_tmp("noughts-test-XXXXXX", &error);
    g_assert_no_error(error);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

void temp_dir_free(TempDir *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(path);
}

static gboolean is_chosen(const char *name, char **filters)
{
    for (char **filter = filters; *filter; filter++) {
        if (strstr(name, *filter))
            return TRUE;
    }
    return !*filters;
}

/* CUnit's own runners report success even when assertions fail. */
int run_suite(const TestCase *cases, size_t n_cases, char **filters)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGPIPE, SIG_IGN);
    log_show_only(LOG_KIND_ERROR);
    CU_initialize_registry();
    CU_pSuite suite = CU_add_suite("suite", NULL, NULL);
    int n_run = 0;
    int n_failed = 0;
    for (size_t i = 0; i < n_cases; i++) {
        if (!is_chosen(cases[i].name, filters))
            continue;
        CU_run_test(suite, CU_add_test(suite, cases[i].name, cases[i].run));
        if (CU_get_number_of_asserts() == 0)
            printf("# the test checked nothing\n");
        gboolean failed = CU_get_number_of_failures() > 0 || CU_get_number_of_asserts() == 0;
        n_failed += failed;
        printf("%s %d - %s\n", failed ? "not ok" : "ok", ++n_run, cases[i].name);
    }
    printf("1..%d\n", n_run);
    CU_cleanup_registry();
    return n_failed > 0;
}
