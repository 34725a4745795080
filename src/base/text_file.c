#include "base/text_file.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define UTF8_BOM "\xef\xbb\xbf"

/* Without a BOM, the zero half of a first ASCII character gives UTF-16 away. */
static const char *utf16_encoding(const guchar *bytes, size_t size)
{
    if (size < 2)
        return NULL;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))
        return "UTF-16BE";
    return NULL;
}

static GString *with_plain_line_ends(const char *text, size_t size)
{
    GString *plain = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r')
            g_string_append_c(plain, text[i]);
        else if (i + 1 == size || text[i + 1] != '\n')
            g_string_append_c(plain, '\n');
    }
    while (g_str_has_prefix(plain->str, UTF8_BOM))
        g_string_erase(plain, 0, strlen(UTF8_BOM));
    return plain;
}

char *text_file_decode(const char *path, const char *bytes, size_t size, GError **error)
{
    if (size > LIMIT_USER_FILE_BYTES) {
        fail(error, "%s: too large: the limit is %d KiB", path, LIMIT_USER_FILE_BYTES / KIB_BYTES);
        return NULL;
    }
    g_autofree char *converted = NULL;
    const char *encoding = utf16_encoding((const guchar *)bytes, size);
    if (encoding) {
        bytes = converted = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &size, NULL);
        if (!converted) {
            fail(error, "%s:1: this starts as UTF-16 but is not; save it as UTF-8", path);
            return NULL;
        }
    }

    g_autoptr(GString) text = with_plain_line_ends(bytes, size);
    const char *bad = NULL;
    if (!g_utf8_validate_len(text->str, text->len, &bad)) {
        guint line = 1;
        for (const char *c = text->str; c < bad; c++)
            line += *c == '\n';
        fail(error, "%s:%u: the byte 0x%02x is not UTF-8 text; save the file as UTF-8", path, line,
             (guchar)*bad);
        return NULL;
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *text_file_read(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    /* One byte past the limit shows that a file is too large, even an endless one. */
    g_autofree char *bytes = g_malloc(LIMIT_USER_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, LIMIT_USER_FILE_BYTES + 1, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        fail(error, "%s: %s", path, g_strerror(cause));
        return NULL;
    }
    return text_file_decode(path, bytes, size, error);
}
