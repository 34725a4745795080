/* How fast lab codes may be tried. */
#include "base/limits.h"
#include "proto/lab_codes.h"
#include "tests/support/check.h"

static void a_few_typos_hold_up_nobody_else(void)
{
    LabCodes *codes = lab_codes_new();
    for (int i = 0; i < LIMIT_WRONG_CODES; i++)
        CHECK_INT(lab_codes_count_attempt(codes, FALSE, 0), SECOND_MS);
    CHECK_INT(lab_codes_count_attempt(codes, TRUE, 0), 0);
    lab_codes_free(codes);
}

static void while_someone_guesses_right_and_wrong_codes_wait_alike(void)
{
    LabCodes *codes = lab_codes_new();
    for (int i = 0; i < 1000; i++)
        CHECK_INT(lab_codes_count_attempt(codes, FALSE, 0), SECOND_MS);
    CHECK_INT(lab_codes_count_attempt(codes, TRUE, MINUTE_MS - 1), SECOND_MS);
    CHECK_INT(lab_codes_count_attempt(codes, TRUE, MINUTE_MS), 0);
    lab_codes_free(codes);
}

SUITE(TEST(a_few_typos_hold_up_nobody_else),
      TEST(while_someone_guesses_right_and_wrong_codes_wait_alike))
