/* Recognises the messages with which lab programs quit. */
#pragma once

#include <glib.h>

/* Returns FALSE when in doubt. A wrong TRUE would cut a series short, while a wrong FALSE costs
 * little, because the client closes by itself. */
gboolean is_quit_message(const char *bytes, size_t length);

/* Whether these are common words for a rematch, such as "y" or "Play again!". */
gboolean is_again_message(const char *bytes, size_t length);
