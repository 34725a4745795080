/* Checks of what the lab leaves open, and other students' programs may not cope with. */
#pragma once

#include "tools/check/series_test.h"

/* Both look at a message that is received, and not yet accepted. */
void check_pause(SeriesTest *test, const Received *received);
void check_case(SeriesTest *test, const ParsedMessage *parsed);

/* Compares the dialect with the lab's own messages. */
void check_wording(SeriesTest *test);
