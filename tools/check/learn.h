/* --save-dialect: asks a person for one click after another, and writes down what each sends. */
#pragma once

#include "tools/check/checker.h"

/* The outcome is in the checker's report. */
void learn_dialect(const Checker *checker, const char *path);
