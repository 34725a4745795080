/* The backend of prompts and lines, for pipes and screen readers. */
#pragma once

#include "tui/ui.h"

Ui *plain_open(gboolean wants_words);

/* Needs the plain backend. Returns the line, or NULL if the wait was cut short or input ended. */
char *plain_prompt(Ui *ui, const char *prompt);

gboolean plain_is_quit(const char *line);
