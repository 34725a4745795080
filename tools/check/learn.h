/* --save-dialect: asks a person for one click after another, and writes down what each sends. */
#pragma once

#include "tools/check/visit.h"

/* The outcome is in the visit's report. */
void learn_dialect(const Visit *visit, const char *path);
