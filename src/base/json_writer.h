/* Writes one JSON object as text, as it goes. The result is valid whatever values go in, which is
 * not so of json-glib's generator; that also allocates for each value. */
#pragma once

#include <glib.h>

typedef struct JsonWriter JsonWriter;

/* Opens the object. Its text is appended to `out`, or kept by the writer if that is NULL. */
JsonWriter *json_begin(GString *out);
/* The same, with each of the object's members on a line, for a file that people edit. */
JsonWriter *json_begin_multiline(GString *out);
void json_writer_free(JsonWriter *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonWriter, json_writer_free)

/* Closes the object, and returns all of the output. No line end follows the object. */
const char *json_end(JsonWriter *json);
/* Closes the object, and prints it as one line. */
void json_print(JsonWriter *json);

/* Each adds a member to the innermost object or, when the key is NULL, to the innermost array.
 * Bytes that are not UTF-8 become U+FFFD. */
void json_put_text(JsonWriter *json, const char *key, const char *text_or_null);
void json_put_int(JsonWriter *json, const char *key, gint64 number);
void json_put_bool(JsonWriter *json, const char *key, gboolean value);
void json_put_null(JsonWriter *json, const char *key);
/* Rounded to that many decimals; null where it is not finite. */
void json_put_real(JsonWriter *json, const char *key, double number, int decimals);

void json_open_object(JsonWriter *json, const char *key);
void json_open_array(JsonWriter *json, const char *key);
/* Closes the innermost of those. */
void json_close(JsonWriter *json);
