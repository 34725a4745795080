/* Parsers for the flags that set a match's terms. */
#pragma once

#include "base/cli.h"

/* The field is a `const GameRules *`. */
gboolean cli_game(const CliOption *option, const char *text, void *field, GError **error);
/* The field is a TimeControl. */
gboolean cli_clock(const CliOption *option, const char *text, void *field, GError **error);
