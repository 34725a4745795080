#include "games/registry.h"

#include "games/each_game.h" /* Made from the list in local.mk. */

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define DECLARATION(name) extern const GameRules name##_rules;
#define ENTRY(name) &name##_rules,
#define COMMA_AND_NAME(name) "," #name
#define COMMA_SPACE_AND_NAME(name) ", " #name

EACH_GAME(DECLARATION) /* NOLINT(readability-redundant-declaration): the header names one. */

static const GameRules *const games[] = {EACH_GAME(ENTRY)};
static const char names[] = EACH_GAME(COMMA_AND_NAME);
static const char choices[] = EACH_GAME(COMMA_SPACE_AND_NAME);

size_t games_count(void)
{
    return sizeof games / sizeof games[0];
}

const GameRules *games_at(size_t index)
{
    return games[index];
}

size_t games_index_of(const GameRules *rules)
{
    size_t index = 0;
    while (games[index] != rules)
        index++;
    return index;
}

#define SEPARATORS " -_"

static bool is_same_but_for_separators(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, SEPARATORS);
        b += strspn(b, SEPARATORS);
        if (!*a || strncasecmp(a, b, 1) != 0)
            return !*a && !*b;
    }
}

const GameRules *games_find(const char *name)
{
    for (size_t i = 0; i < games_count(); i++) {
        if (strcasecmp(name, games[i]->name) == 0)
            return games[i];
    }
    for (size_t i = 0; i < games_count(); i++) {
        if (is_same_but_for_separators(name, games[i]->name) ||
            is_same_but_for_separators(name, games[i]->title))
            return games[i];
    }
    return NULL;
}

bool games_was_in_first_release(const GameRules *rules)
{
    static const char *const released[] = {"tictactoe", "eight", "connect4", "ultimate"};
    for (size_t i = 0; i < sizeof released / sizeof released[0]; i++) {
        if (strcmp(rules->name, released[i]) == 0)
            return true;
    }
    return false;
}

const char *games_names(void)
{
    return &names[1];
}

const char *games_choices(void)
{
    return &choices[2];
}
