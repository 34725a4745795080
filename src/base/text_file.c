#include "base/text_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

#define UTF8_BOM "\xef\xbb\xbf"

G_DEFINE_QUARK(text_encoding_error, text_encoding_error)

static const TextFileKind small_file = {.max_bytes = LIMIT_USER_FILE_BYTES};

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

static char *convert(const char *path, const char *bytes, size_t *size, const char *encoding,
                     GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *text = g_convert(bytes, (gssize)*size, "UTF-8", encoding, NULL, size, &cause);
    if (text)
        return text;
    g_autofree char *shown = text_readable(encoding);
    if (cause->code == G_CONVERT_ERROR_ILLEGAL_SEQUENCE ||
        cause->code == G_CONVERT_ERROR_PARTIAL_INPUT)
        g_set_error(error, TEXT_ENCODING_ERROR, 0,
                    "%s:1: this is not %s text throughout; save the file as UTF-8", path, shown);
    else
        fail(error, "%s: there is no encoding called %s; iconv -l lists them", path, shown);
    return NULL;
}

static char *decode(const char *path, const char *bytes, size_t size, const TextFileKind *kind,
                    GError **error)
{
    if (size > kind->max_bytes) {
        gboolean is_large = kind->max_bytes >= KIB_BYTES * KIB_BYTES;
        fail(error, "%s: too large: the limit is %zu %s", path,
             kind->max_bytes / KIB_BYTES / (is_large ? KIB_BYTES : 1), is_large ? "MiB" : "KiB");
        return NULL;
    }
    g_autofree char *converted = NULL;
    const char *encoding = kind->encoding ?: utf16_encoding((const guchar *)bytes, size);
    if (encoding) {
        bytes = converted = convert(path, bytes, &size, encoding, error);
        if (!converted)
            return NULL;
    }

    g_autoptr(GString) text = with_plain_line_ends(bytes, size);
    const char *bad = NULL;
    if (!g_utf8_validate_len(text->str, text->len, &bad)) {
        guint line = 1;
        for (const char *c = text->str; c < bad; c++)
            line += *c == '\n';
        g_set_error(error, TEXT_ENCODING_ERROR, 0,
                    "%s:%u: the byte 0x%02x is not UTF-8 text; save the file as UTF-8", path, line,
                    (guchar)*bad);
        return NULL;
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *text_file_decode(const char *path, const char *bytes, size_t size, GError **error)
{
    return decode(path, bytes, size, &small_file, error);
}

char *text_file_read_stream(const char *path, FILE *stream, const TextFileKind *kind,
                            GError **error)
{
    /* One byte past the limit shows that a file is too large, even an endless one. */
    g_autofree char *bytes = g_malloc(kind->max_bytes + 1);
    size_t size = fread(bytes, 1, kind->max_bytes + 1, stream);
    if (!ferror(stream))
        return decode(path, bytes, size, kind, error);
    fail(error, "%s: %s", path, g_strerror(errno));
    return NULL;
}

char *text_file_read_as(const char *path, const TextFileKind *kind, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    char *text = text_file_read_stream(path, file, kind, error);
    fclose(file);
    return text;
}

char *text_file_read(const char *path, GError **error)
{
    return text_file_read_as(path, &small_file, error);
}
