#include "base/name.h"

#include "base/error.h"

gboolean name_is_well_formed(const char *name)
{
    size_t length = 0;
    while (g_ascii_isalnum(name[length]))
        length++;
    return name[length] == '\0' && length >= 1 && length <= LIMIT_NAME_BYTES;
}

gboolean name_is_reserved(const char *name)
{
    return name_equal(name, HOUSE_NAME) || name_equal(name, "house") || name_equal(name, "anyone");
}

gboolean name_check(const char *name, GError **error)
{
    if (!name_is_well_formed(name))
        return fail(error, "a name is 1 to %d letters and digits (a-z, 0-9), with no spaces",
                    LIMIT_NAME_BYTES);
    if (name_is_reserved(name))
        return fail(error, "the name %s is reserved; choose another", name);
    return TRUE;
}

guint name_hash(gconstpointer name)
{
    guint hash = 5381;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (guchar)g_ascii_tolower(*c);
    return hash;
}

gboolean name_equal(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}
