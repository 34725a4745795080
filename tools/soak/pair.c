#include "tools/soak/pair.h"

#include "games/registry.h"
#include "proto/line.h"

typedef struct {
    const BotClass *class;
    const char *house; /* NULL where the two bots play each other. */
    guint32 most_matches;
} SeriesKind;

/* Taken in turn. The house's `best` is left out where it searches, since that would only measure
 * the search. Lab series are short because a lab client pauses before each rematch. */
static const SeriesKind kinds[] = {
    {.class = &full_bot_class, .most_matches = 40},
    {.class = &lab_bot_class, .house = HOUSE_NAME, .most_matches = 5},
    {.class = &full_bot_class, .most_matches = 40},
    {.class = &full_bot_class, .house = "house:random", .most_matches = 40},
    {.class = &full_bot_class, .most_matches = 40},
    {.class = &full_bot_class, .most_matches = 40},
    {.class = &full_bot_class, .house = "house:easy", .most_matches = 40},
};

static void free_states(Pair *pair)
{
    for (int i = 0; i < 2; i++) {
        wire_close(&pair->bots[i].wire);
        g_clear_pointer(&pair->bots[i].state, pair->class->free);
    }
}

static void begin_bot(Bot *bot, Seat seat, const char *opponent)
{
    g_autoptr(GError) error = NULL;
    bot->seat = seat;
    bot->opponent = opponent;
    bot->is_playing = TRUE;
    if (wire_open(&bot->wire, &error))
        bot->state = bot->pair->class->begin(bot);
    else
        bot_fail(bot, "%s", error->message);
}

static void begin_series(void *data)
{
    Pair *pair = data;
    Soak *soak = pair->soak;
    free_states(pair);
    if (soak->is_stopping) {
        soak->n_pairs_playing--;
        return;
    }
    const SeriesKind *kind = &kinds[pair->series_number % G_N_ELEMENTS(kinds)];
    pair->class = kind->class;
    pair->rules = games_at(pair->series_number++ % games_count());
    pair->is_against_house = kind->house != NULL;
    pair->matches_left = 1 + rng_below(&soak->rng, kind->most_matches);
    pair->decided_match = 0;

    Seat seat = (Seat)rng_below(&soak->rng, 2);
    begin_bot(&pair->bots[0], seat, kind->house ? kind->house : pair->bots[1].name);
    if (!kind->house && !pair->has_failed)
        begin_bot(&pair->bots[1], seat_other(seat), pair->bots[0].name);
}

static void on_input(void *data)
{
    Bot *bot = data;
    bot->pair->class->read(bot->state);
}

Pair *pair_new(Soak *soak, const char *name_prefix, guint index, gint64 delay_ms)
{
    Pair *pair = g_new0(Pair, 1);
    pair->soak = soak;
    pair->series_number = index;
    pair->class = &full_bot_class;
    for (int i = 0; i < 2; i++) {
        Bot *bot = &pair->bots[i];
        bot->pair = pair;
        g_snprintf(bot->name, sizeof bot->name, "%s%c%u", name_prefix, 'a' + i, index);
        wire_init(&bot->wire, soak, on_input, bot);
    }
    timer_init(&pair->next_series, reactor_timers(soak->reactor), begin_series, pair);
    timer_start(&pair->next_series, delay_ms);
    soak->n_pairs_playing++;
    return pair;
}

void pair_free(Pair *pair)
{
    free_states(pair);
    for (int i = 0; i < 2; i++)
        wire_clear(&pair->bots[i].wire);
    timer_stop(&pair->next_series);
    g_free(pair);
}

static void fail_for_silence(Bot *bot)
{
    const GString *sent = bot->wire.last_sent;
    g_autofree char *shown = line_for_trace(sent->str, sent->len);
    bot_fail(bot, "heard nothing for %d seconds at the %s level, after sending: %s",
             LIMIT_SOAK_SILENCE_MS / SECOND_MS, bot->pair->class == &lab_bot_class ? "lab" : "full",
             shown);
}

void pair_check_pulse(Pair *pair)
{
    gint64 now_ms = timers_now_ms(reactor_timers(pair->soak->reactor));
    for (int i = 0; i < 2; i++) {
        Bot *bot = &pair->bots[i];
        if (bot->is_playing && now_ms - bot->wire.active_at_ms > LIMIT_SOAK_SILENCE_MS)
            fail_for_silence(bot);
    }
}

gboolean pair_goes_on_after(Pair *pair, guint64 match_id)
{
    if (match_id != pair->decided_match) {
        pair->decided_match = match_id;
        pair->goes_on = --pair->matches_left > 0 && !pair->soak->is_stopping;
    }
    return pair->goes_on;
}

/* The states are freed later, by the timer: the caller is still using one. */
void bot_finish(Bot *bot)
{
    Pair *pair = bot->pair;
    wire_close(&bot->wire);
    bot->is_playing = FALSE;
    if (!pair->bots[0].is_playing && !pair->bots[1].is_playing)
        timer_start(&pair->next_series, 0);
}

void bot_fail(Bot *bot, const char *format, ...)
{
    Pair *pair = bot->pair;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    soak_mismatch(pair->soak, "%s: %s", bot->name, text);
    pair->has_failed = TRUE;
    bot_finish(&pair->bots[0]);
    bot_finish(&pair->bots[1]);
}
