/* The words that lab programs use for quitting. */
#pragma once

#include <glib.h>

/* Taking other words for a farewell would cut a series short, while missing one costs little:
 * the client closes by itself. So this errs towards no. */
gboolean farewell_is_known(const char *bytes, size_t length);
