/* Not in the list of tests: runner.py runs it, to see a failure reported. */
#include "tests/support/check.h"

static void holds(void)
{
    CHECK_INT(2 + 2, 4);
}

static void fails(void)
{
    CHECK_INT(2 + 2, 5);
}

static void checks_nothing(void)
{
}

SUITE(TEST(holds), TEST(fails), TEST(checks_nothing))
