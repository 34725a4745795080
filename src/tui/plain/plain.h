/* The front end of prompts and lines, for pipes and screen readers. */
#pragma once

#include "tui/front.h"

Front *plain_open(gboolean wants_words);

/* Prompts on a plain front. Returns the line, or NULL if the wait was cut short or input ended. */
char *plain_prompt(Front *front, const char *prompt);

gboolean plain_is_quit(const char *line);
