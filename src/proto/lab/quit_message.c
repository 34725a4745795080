#include "proto/lab/quit_message.h"

#include <string.h>

/* Whole messages, with only their letters kept. */
static const char *const phrases[] = {
    "q",
    "nothanks",
    "nomore",
    "stop",
    "leave",
    "nah",
    "false",
    "againfalse",
    "playagainfalse",
    "disconnect",
    "close",
    "decline",
    "noplayagain",
    "dontplayagain",
    "norematch",
    "thanksforplaying",
    NULL,
};

/* These also count at the end of a message, as in "rematch:no". */
static const char *const last_words[] = {"n", "no", "nope", "bye", "goodbye", "exit", NULL};

gboolean is_quit_message(const char *bytes, size_t length)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    size_t last_word = 0;
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalpha(bytes[i]))
            continue;
        if (i > 0 && !g_ascii_isalpha(bytes[i - 1]))
            last_word = letters->len;
        g_string_append_c(letters, g_ascii_tolower(bytes[i]));
    }
    const char *text = letters->str;
    return g_strv_contains(phrases, text) || g_strv_contains(last_words, text + last_word) ||
           strstr(text, "funtime") || g_str_has_prefix(text, "quit") ||
           g_str_has_suffix(text, "quit");
}

gboolean is_again_message(const char *bytes, size_t length)
{
    g_autofree char *text = g_strndup(bytes, length);
    return g_regex_match_simple("^\\W*(y|yes|true)\\W*$|again|rematch|replay|restart|reset", text,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
