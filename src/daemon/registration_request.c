#include "daemon/registration_request.h"

#include "base/error.h"
#include "daemon/control_socket.h"

#include <string.h>

#define EMPTY "-"

static const struct {
    const char *word;
    guint n_values; /* For each name, which is the first. */
} forms[] = {
    [REGISTRATION_REMOVE] = {"remove", 1},
    [REGISTRATION_ADD] = {"add", 2},
    [REGISTRATION_REISSUE] = {"reissue", 3},
    [REGISTRATION_IMPORT] = {"import", 5},
};

static char *encode(const char *text)
{
    return g_base64_encode((const guchar *)text, text ? strlen(text) : 0);
}

char *registration_request_write(RegistrationChange change, const GArray *registrations)
{
    GString *line = g_string_new(forms[change].word);
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        g_autofree char *id = encode(one->id);
        g_autofree char *display = encode(one->display);
        const char *values[] = {one->name, one->token_hash.text, one->lab_code_hash.text, id,
                                display};
        for (guint j = 0; j < MIN(forms[change].n_values, G_N_ELEMENTS(values)); j++)
            g_string_append_printf(line, " %s", *values[j] ? values[j] : EMPTY);
    }
    return g_string_free(line, FALSE);
}

static char *decode(const char *word)
{
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(word, &length);
    return g_utf8_make_valid((const char *)bytes, (gssize)length);
}

static gboolean read_hash(const char *word, gboolean may_be_empty, SecretHash *hash)
{
    if (g_str_equal(word, EMPTY))
        return may_be_empty;
    return g_strlcpy(hash->text, word, sizeof hash->text) == sizeof hash->text - 1;
}

GArray *registration_request_read(char **words, RegistrationChange *change, GError **error)
{
    for (*change = 0; !g_str_equal(words[0], forms[*change].word);)
        (*change)++;
    guint n_values = forms[*change].n_values;
    gboolean is_import = *change == REGISTRATION_IMPORT;
    gboolean is_sound = g_strv_length(++words) % n_values == 0;
    g_autoptr(GArray) registrations = registrations_new();
    for (; is_sound && *words; words += n_values) {
        if (!control_check_name(words[0], error))
            return NULL;
        Registration one = {.id = is_import ? decode(words[3]) : NULL,
                            .display = is_import ? decode(words[4]) : NULL};
        g_strlcpy(one.name, words[0], sizeof one.name);
        is_sound = (n_values < 2 || read_hash(words[1], is_import, &one.token_hash)) &&
                   (n_values < 3 || read_hash(words[2], is_import, &one.lab_code_hash));
        g_array_append_val(registrations, one);
    }
    if (is_sound)
        return g_steal_pointer(&registrations);
    fail(error, "the request lacks a token's hash or another field for one of the names");
    return NULL;
}

gboolean registration_request_check(RegistrationChange change, const Registration *registration,
                                    gboolean is_registered, GError **error)
{
    gboolean is_new = registration_is_new(change, registration);
    if (is_new && is_registered)
        return fail(error,
                    "no name was changed: %s is already registered; leave it out, or give it a new "
                    "token with player reissue",
                    registration->name);
    if (!is_new && !is_registered)
        return fail(error, "no name was changed: %s is not registered", registration->name);
    return TRUE;
}
