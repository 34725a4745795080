#include "tools/check/cell_words.h"

#include "proto/lab/dialect.h"

#include <string.h>

#define TOP "(top|upper|up|t|u)"
#define MIDDLE "(middle|mid|centre|center|m|c)"
#define BOTTOM "(bottom|bot|lower|low|down|b)"
#define LEFT "(left|l)"
#define RIGHT "(right|r)"

/* Matched against a message's letters, in lower case. */
static const char *const patterns[DIALECT_CELLS] = {
    "one|nw|northwest|" TOP LEFT,
    "two|n|north|top|" TOP MIDDLE,
    "three|ne|northeast|" TOP RIGHT,
    "four|w|west|left|" MIDDLE LEFT,
    "five|" MIDDLE "{1,2}",
    "six|e|east|right|" MIDDLE RIGHT,
    "seven|sw|southwest|" BOTTOM LEFT,
    "eight|s|south|bottom|" BOTTOM MIDDLE,
    "nine|se|southeast|" BOTTOM RIGHT,
};

/* Where the column's letter is in "B2" or "2b"; else -1. */
static int find_column_letter(const char *text)
{
    for (int place = 0; place < 2 && strlen(text) == 2; place++) {
        if (strchr("abcABC", text[place]) && strchr("123", text[1 - place]))
            return place;
    }
    return -1;
}

static void *compile_patterns(void *unused G_GNUC_UNUSED)
{
    g_autoptr(GString) all = g_string_new("^(?:button|btn|cell|move)?(?:");
    for (Move cell = 0; cell < DIALECT_CELLS; cell++)
        g_string_append_printf(all, "%s(?<c%d>%s)", cell ? "|" : "", cell, patterns[cell]);
    g_string_append(all, ")(?:button|btn)?$");
    return g_regex_new(all->str, 0, 0, NULL);
}

Move cell_of_words(const char *text)
{
    int place = find_column_letter(text);
    if (place >= 0)
        return (Move)((text[1 - place] - '1') * 3 + g_ascii_tolower(text[place]) - 'a');
    g_autoptr(GString) letters = g_string_new(NULL);
    for (; *text; text++) {
        if (g_ascii_isalnum(*text))
            g_string_append_c(letters, g_ascii_tolower(*text));
    }
    static GOnce compiled = G_ONCE_INIT;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(g_once(&compiled, compile_patterns, NULL), letters->str, 0, &match))
        return MOVE_NONE;
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        int start = -1;
        g_match_info_fetch_named_pos(match, (char[]){'c', (char)('0' + cell), '\0'}, &start, NULL);
        if (start >= 0)
            return cell;
    }
    return MOVE_NONE;
}

char *cell_spelled_like(const char *example, Move cell)
{
    int place = find_column_letter(example);
    if (place < 0)
        return NULL;
    char *text = g_strdup(example);
    text[place] = (char)((g_ascii_isupper(text[place]) ? 'A' : 'a') + cell % 3);
    text[1 - place] = (char)('1' + cell / 3);
    return text;
}

const char *cell_description(Move cell)
{
    static const char *const names[DIALECT_CELLS] = {
        "top left",     "top middle",  "top right",     "middle left",  "centre",
        "middle right", "bottom left", "bottom middle", "bottom right",
    };
    return names[cell];
}
