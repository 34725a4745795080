/* Reads JSON with json-glib, and guards against what that gets wrong. */
#pragma once

#include <json-glib/json-glib.h>

/* Refuses what would crash or fool the parser: deep nesting, no value, \u0000. */
JsonNode *json_read(const char *text, GError **error);

/* The node's string, or `otherwise` if the node is NULL or holds anything else. */
const char *json_string_or(JsonNode *node, const char *otherwise);
