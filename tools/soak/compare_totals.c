#include "tools/soak/compare_totals.h"

#include "base/error.h"
#include "client/http_get.h"

#include <string.h>

/* A lab client that drops is not told when its loss has been saved. */
#define SAVING_POLL_MS 50

static const char *const status_keys[] = {"played", "first_wins", "second_wins", "ties"};
static const char *const player_keys[] = {"played", "wins", "losses", "ties"};

static gboolean fetch_tally(const Address *http, const char *path, const char *const keys[4],
                            Tally *tally, GError **error)
{
    g_autoptr(JsonObject) reply = http_get_object(http, path, error);
    if (!reply)
        return FALSE;
    guint64 *fields[] = {&tally->played, &tally->wins, &tally->losses, &tally->ties};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        JsonNode *node = json_object_get_member(reply, keys[i]);
        if (!node || json_node_get_value_type(node) != G_TYPE_INT64)
            return fail(error, "%s has no number %s", path, keys[i]);
        *fields[i] = (guint64)json_node_get_int(node);
    }
    return TRUE;
}

gboolean totals_fetch(const Address *http, Tally *tally, GError **error)
{
    return fetch_tally(http, "/status", status_keys, tally, error);
}

static char *describe(const Tally *tally, const char *const keys[4])
{
    return g_strdup_printf("%s=%" G_GINT64_FORMAT " %s=%" G_GINT64_FORMAT " %s=%" G_GINT64_FORMAT
                           " %s=%" G_GINT64_FORMAT,
                           keys[0], (gint64)tally->played, keys[1], (gint64)tally->wins, keys[2],
                           (gint64)tally->losses, keys[3], (gint64)tally->ties);
}

static void compare(Soak *soak, const char *what, const char *const keys[4], const Tally *theirs,
                    const Tally *ours)
{
    if (memcmp(theirs, ours, sizeof *ours) == 0)
        return;
    g_autofree char *their_text = describe(theirs, keys);
    g_autofree char *our_text = describe(ours, keys);
    const char *meaning = "";
    if (soak->settings->kills && theirs->played != ours->played)
        meaning = theirs->played > ours->played ? "a match was counted twice, or never announced: "
                                                : "an announced result was lost: ";
    soak_mismatch(soak, "%s%s %s, but noughts-soak counted %s", meaning, what, their_text,
                  our_text);
}

static gboolean compare_status(Soak *soak, const Tally *before, GError **error)
{
    Tally now = {0};
    for (int waited_ms = 0;; waited_ms += SAVING_POLL_MS) {
        if (!totals_fetch(&soak->settings->http, &now, error))
            return FALSE;
        if (now.played - before->played >= soak->tally.played || waited_ms >= LIMIT_RECORDING_MS)
            break;
        g_usleep((gulong)SAVING_POLL_MS * 1000);
    }
    Tally grown = {.played = now.played - before->played,
                   .wins = now.wins - before->wins,
                   .losses = now.losses - before->losses,
                   .ties = now.ties - before->ties};
    compare(soak, "/status, which counts other people's matches too, grew by", status_keys, &grown,
            &soak->tally);
    return TRUE;
}

static gboolean compare_bot(Soak *soak, const SoakBot *bot, GError **error)
{
    if (bot->totals.played == 0)
        return TRUE;
    g_autofree char *path = g_strconcat("/players/", bot->name, NULL);
    Tally theirs = {0};
    if (!fetch_tally(&soak->settings->http, path, player_keys, &theirs, error))
        return FALSE;
    g_autofree char *what = g_strconcat(path, " has", NULL);
    compare(soak, what, player_keys, &theirs, &bot->totals);
    return TRUE;
}

void totals_compare(Soak *soak, const Tally *before, const GPtrArray *pairs)
{
    g_autoptr(GError) error = NULL;
    gboolean is_readable = compare_status(soak, before, &error);
    for (guint i = 0; i < 2 * pairs->len && is_readable; i++)
        is_readable =
            compare_bot(soak, &((const BotPair *)pairs->pdata[i / 2])->bots[i % 2], &error);
    if (!is_readable)
        soak_mismatch(soak, "%s", error->message);
}
