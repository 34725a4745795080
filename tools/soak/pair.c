#include "tools/soak/pair.h"

#include "games/registry.h"

#include <string.h>

typedef struct {
    const SoakBotProtocol *level;
    const char *house; /* NULL where the two bots play each other. */
    guint32 most_matches;
} SeriesKind;

/* Taken in turn. The house's `best` is left out where it searches, since that would only measure
 * the search. Lab series are short because a lab client pauses before each rematch. */
static const SeriesKind kinds[] = {
    {.level = &full_bot_level, .most_matches = 40},
    {.level = &lab_bot_level, .house = HOUSE_NAME, .most_matches = 5},
    {.level = &full_bot_level, .most_matches = 40},
    {.level = &full_bot_level, .house = "house:random", .most_matches = 40},
    {.level = &full_bot_level, .most_matches = 40},
    {.level = &full_bot_level, .most_matches = 40},
    {.level = &full_bot_level, .house = "house:easy", .most_matches = 40},
};

void pair_stop(BotPair *pair)
{
    timer_stop(&pair->next_series);
    for (int i = 0; i < 2; i++) {
        pair->bots[i].is_playing = FALSE;
        chaos_close(&pair->bots[i].conn);
        g_clear_pointer(&pair->bots[i].state, pair->level->free);
    }
}

static void begin_bot(SoakBot *bot, Seat seat, const char *opponent)
{
    g_autoptr(GError) error = NULL;
    bot->seat = seat;
    bot->opponent = opponent;
    bot->is_playing = TRUE;
    bot->conn.is_lab = bot->pair->level == &lab_bot_level;
    if (chaos_open(&bot->conn, &error))
        bot->state = bot->pair->level->begin(bot);
    else
        bot_fail(bot, "%s", error->message);
}

static void begin_series(void *data)
{
    BotPair *pair = data;
    Soak *soak = pair->soak;
    pair_stop(pair);
    if (soak->is_stopping) {
        soak->n_pairs_playing--;
        return;
    }
    const SeriesKind *kind = &kinds[pair->series_number % G_N_ELEMENTS(kinds)];
    /* A lab client cannot learn whether its last match was saved before a kill. */
    if (soak_has_kills_left(soak) && kind->level == &lab_bot_level)
        kind = &kinds[0];
    pair->level = kind->level;
    pair->rules = games_at(pair->series_number++ % games_count());
    pair->is_against_house = kind->house != NULL;
    pair->matches_left = 1 + rng_below(&soak->rng, kind->most_matches);
    pair->decided_match = 0;

    Seat seat = (Seat)rng_below(&soak->rng, 2);
    begin_bot(&pair->bots[0], seat, kind->house ? kind->house : pair->bots[1].name);
    if (!kind->house && !pair->has_failed)
        begin_bot(&pair->bots[1], seat_other(seat), pair->bots[0].name);
}

void pair_begin_alone(BotPair *pair, const SoakBotProtocol *level, const GameRules *rules)
{
    pair->level = level;
    pair->rules = rules;
    begin_bot(&pair->bots[0], SEAT_NONE, NULL);
}

static void on_input(void *data)
{
    SoakBot *bot = data;
    bot->pair->level->read(bot->state);
}

BotPair *pair_new_idle(Soak *soak, const char *name_prefix, guint index, TimerFunc finished,
                       void *data)
{
    BotPair *pair = g_new0(BotPair, 1);
    pair->soak = soak;
    pair->series_number = index;
    pair->level = &full_bot_level;
    for (int i = 0; i < 2; i++) {
        SoakBot *bot = &pair->bots[i];
        bot->pair = pair;
        g_snprintf(bot->name, sizeof bot->name, "%s%c%u", name_prefix, 'a' + i, index);
        chaos_init(&bot->conn, soak, on_input, bot);
    }
    timer_init(&pair->next_series, reactor_timers(soak->reactor), finished, data ?: pair);
    return pair;
}

BotPair *pair_new(Soak *soak, const char *name_prefix, guint index, gint64 delay_ms)
{
    BotPair *pair = pair_new_idle(soak, name_prefix, index, begin_series, NULL);
    timer_start(&pair->next_series, delay_ms);
    soak->n_pairs_playing++;
    return pair;
}

void pair_free(BotPair *pair)
{
    pair_stop(pair);
    for (int i = 0; i < 2; i++)
        chaos_clear(&pair->bots[i].conn);
    g_free(pair);
}

void pair_check_timeout(BotPair *pair)
{
    gint64 now_ms = timers_now_ms(reactor_timers(pair->soak->reactor));
    for (int i = 0; i < 2; i++) {
        SoakBot *bot = &pair->bots[i];
        if (!bot->is_playing || now_ms - bot->conn.active_at_ms <= LIMIT_SOAK_SILENCE_MS)
            continue;
        g_autofree char *shown = line_for_trace(bot->conn.last_sent->str, bot->conn.last_sent->len);
        bot_fail(bot, "heard nothing for %d seconds in the %s protocol, after sending: %s",
                 LIMIT_SOAK_SILENCE_MS / SECOND_MS, pair->level == &lab_bot_level ? "lab" : "full",
                 shown);
    }
}

gboolean pair_goes_on_after(BotPair *pair, guint64 match_id)
{
    if (match_id != pair->decided_match) {
        pair->decided_match = match_id;
        pair->goes_on = --pair->matches_left > 0 && !pair->soak->is_stopping;
    }
    return pair->goes_on;
}

void bot_read_lines(SoakBot *bot, gboolean (*take)(void *state, const Line *line, GError **error))
{
    GString *input = bot->conn.input;
    for (char *end = NULL; (end = memchr(input->str, '\n', input->len));) {
        g_autofree char *text = g_strndup(input->str, end - input->str);
        g_string_erase(input, 0, end + 1 - input->str);
        g_autofree char *copy = g_strdup(text);
        Line line;
        line_parse(copy, &line);
        g_autoptr(GError) error = NULL;
        if (*text != '#' && !take(bot->state, &line, &error)) {
            g_autofree char *shown = line_for_trace(text, strlen(text));
            bot_fail(bot, "%s, but heard: %s", error->message, shown);
        }
    }
    if (input->len > LIMIT_OUTPUT_BYTES)
        bot_fail(bot, "heard a line without end");
}

/* The states are freed later, by the timer: the caller is still using one. */
void bot_finish(SoakBot *bot)
{
    BotPair *pair = bot->pair;
    chaos_close(&bot->conn);
    bot->is_playing = FALSE;
    if (!pair->bots[0].is_playing && !pair->bots[1].is_playing)
        timer_start(&pair->next_series, 0);
}

void bot_fail(SoakBot *bot, const char *format, ...)
{
    BotPair *pair = bot->pair;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    soak_mismatch(pair->soak, "%s: %s", bot->name, text);
    pair->has_failed = TRUE;
    bot_finish(&pair->bots[0]);
    bot_finish(&pair->bots[1]);
}
