/* CUnit suites that print TAP, with checks that show both values. A suite is one file:
 *
 *     static void a_full_board_ties(void) { CHECK_INT(board.outcome, OUTCOME_TIE); }
 *     SUITE(TEST(a_full_board_ties))
 *
 * Arguments to its program choose the tests whose names contain them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    void (*run)(void);
} TestCase;

#define TEST(function)                                                                             \
    {                                                                                              \
        .name = #function, .run = (function)                                                       \
    }

#define SUITE(...)                                                                                 \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const TestCase cases[] = {__VA_ARGS__};                                             \
        return run_suite(cases, G_N_ELEMENTS(cases), argv + 1);                                    \
    }

/* A failed check fails the test, which goes on. Each returns whether it held. */
#define CHECK(condition) check_true((condition) ? TRUE : FALSE, #condition, __FILE__, __LINE__)
#define CHECK_INT(actual, expected)                                                                \
    check_int((gint64)(actual), (gint64)(expected), #actual, __FILE__, __LINE__)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define CHECK_STR(actual, expected) check_str(actual, expected, #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) check_contains(actual, part, #actual, __FILE__, __LINE__)
/* That a GError is set, with this in its message. Clears it. */
#define CHECK_ERROR(error, part) check_error(&(error), part, __FILE__, __LINE__)
#define CHECK_NO_ERROR(error) check_error(&(error), NULL, __FILE__, __LINE__)
#define FAIL(...) check_fail(__FILE__, __LINE__, __VA_ARGS__)

/* Leaves the test if the condition fails. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            FAIL("required: %s", #condition);                                                      \
            return;                                                                                \
        }                                                                                          \
    } while (0)

int run_suite(const TestCase *cases, size_t n_cases, char **filters);

/* A path in the source tree, such as "tests/data/x". */
char *source_path(const char *relative);

/* A new empty directory, and its removal with all that is in it. */
typedef char TempDir;
TempDir *temp_dir_new(void);
void temp_dir_free(TempDir *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TempDir, temp_dir_free)

gboolean check_fail(const char *file, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean check_true(gboolean held, const char *what, const char *file, int line);
gboolean check_int(gint64 actual, gint64 expected, const char *what, const char *file, int line);
gboolean check_near(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line);
gboolean check_str(const char *actual, const char *expected, const char *what, const char *file,
                   int line);
gboolean check_contains(const char *actual, const char *part, const char *what, const char *file,
                        int line);
gboolean check_error(GError **error, const char *part, const char *file, int line);
