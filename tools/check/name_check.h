/* Judges the name that the tested program gave. */
#pragma once

#include "tools/check/series_test.h"

/* The name that a tested host should give. */
const char *expected_host_name(const Checker *checker);

/* Returns RECEIVED_MESSAGE if the test can go on, as it can after a wrong name; else what to
 * diagnose. */
ReceivedKind check_name(SeriesTest *test);
