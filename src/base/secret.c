#include "base/secret.h"

#include <errno.h>
#include <sys/random.h>

static void fill_random(void *bytes, size_t size)
{
    /* Requests this small are never cut short. */
    while (getrandom(bytes, size, 0) < 0) {
        if (errno != EINTR)
            g_error("getrandom failed: %s", g_strerror(errno));
    }
}

Secret secret_new(void)
{
    guint64 bits[2];
    fill_random(bits, sizeof bits);
    Secret secret;
    g_snprintf(secret.text, sizeof secret.text,
               "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0], bits[1]);
    return secret;
}

SecretHash secret_hash(const char *token)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
    SecretHash hash;
    g_strlcpy(hash.text, digest, sizeof hash.text);
    return hash;
}

gboolean secret_matches(const SecretHash *hash, const char *token)
{
    SecretHash offered = secret_hash(token);
    volatile guint8 difference = 0;
    for (size_t i = 0; i < sizeof offered.text; i++)
        difference |= (guint8)(offered.text[i] ^ hash->text[i]);
    return difference == 0;
}

guint64 secret_seed(void)
{
    guint64 seed;
    fill_random(&seed, sizeof seed);
    return seed;
}
