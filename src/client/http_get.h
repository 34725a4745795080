/* Reading a daemon's HTTP API. A program that calls this links libsoup too. */
#pragma once

#include "base/address.h"
#include "base/json.h"

/* Blocks. The path starts with "/". An error names the URL, and is fit for a terminal. */
JsonObject *http_get_object(const Address *address, const char *path, GError **error);
