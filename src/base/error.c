#include "base/error.h"

G_DEFINE_QUARK(noughts_error, noughts_error)

gboolean fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(NOUGHTS_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}
