/* Secret tokens: made from the kernel's random bytes, stored as hashes, compared in constant time.
 */
#pragma once

#include <glib.h>

/* 128 bits, in hexadecimal. */
typedef struct {
    char text[33];
} Secret;

/* SHA-256, in hexadecimal. A token is random, so it needs no salt or stretching. */
typedef struct {
    char text[65];
} SecretHash;

Secret secret_new(void);
SecretHash secret_hash(const char *token);
gboolean secret_matches(const SecretHash *hash, const char *token);

/* A seed for runs that were given none. */
guint64 secret_seed(void);
