/* json-glib, with guards around what it gets wrong. */
#pragma once

#include <json-glib/json-glib.h>

/* Each adds a member to the builder's open object or, when the key is NULL, to its open array. */
void json_put_text(JsonBuilder *builder, const char *key, const char *text_or_null);
void json_put_int(JsonBuilder *builder, const char *key, gint64 number);
void json_put_bool(JsonBuilder *builder, const char *key, gboolean value);
void json_put_null(JsonBuilder *builder, const char *key);

/* Rounded to at most four decimals; null where it is not finite. */
void json_put_real(JsonBuilder *builder, const char *key, double number, int decimals);

/* Closed with json_builder_end_object() and json_builder_end_array(). */
void json_open_object(JsonBuilder *builder, const char *key);
void json_open_array(JsonBuilder *builder, const char *key);

/* One line of valid JSON, with no line end. */
char *json_render(JsonBuilder *builder);
/* Closes the outermost object, and prints it as one line. */
void json_print_object(JsonBuilder *builder);

/* Refuses what would crash or fool the parser: deep nesting, no value, \u0000. */
JsonNode *json_read(const char *text, GError **error);
