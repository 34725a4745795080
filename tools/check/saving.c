#include "tools/check/saving.h"

#include "base/error.h"
#include "tools/check/cell_words.h"

#define NOT_WRITTEN "no file was written: "

gboolean dialect_fits(Dialect *dialect, const Transcript *transcript, GError **error)
{
    if (transcript->is_cut)
        return fail(error, "the series was too long to record");
    g_auto(Replay) replay;
    replay_run(&replay, dialect, transcript);
    g_autofree char *contradiction = replay_contradiction(&replay);
    return !contradiction || fail(error, "%s", contradiction);
}

static Verdict on_unknown_cells(const Inference *inference)
{
    g_autoptr(GString) hint = g_string_new("run it again, and in one of the matches play");
    gboolean is_numbering = !inference->numbering.is_settled;
    const char *separator = "";
    for (Move cell = 0; cell < DIALECT_CELLS; cell++) {
        if (!(inference->unknown_cells & 1U << cell))
            continue;
        g_string_append_printf(hint, "%s the %s cell", separator, cell_description(cell));
        separator = " and";
    }
    return verdict_make(
        STATUS_FAIL, hint->str, NOT_WRITTEN "%s",
        is_numbering
            ? "the moves do not show whether cells count from 0 or from 1"
            : "some cells were never played, so the checker cannot tell how they are written");
}

static gboolean has_labs_words(const Dialect *dialect)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    return g_strv_equal(dialect_phrases(dialect, PHRASE_AGAIN),
                        dialect_phrases(plain, PHRASE_AGAIN)) &&
           g_strv_equal(dialect_phrases(dialect, PHRASE_QUIT), dialect_phrases(plain, PHRASE_QUIT));
}

/* A program with the lab's words for one answer is taken to have them for the other. */
static Verdict on_missing_answer(const Inference *inference)
{
    const char *hint = "run it again: finish a match, choose to play again, finish that match too, "
                       "and then choose to quit";
    const char *missing = inference->has_again  ? "nobody quit"
                          : inference->has_quit ? "no rematch was played"
                                                : "no rematch was played and nobody quit";
    gboolean can_assume = (inference->has_again || inference->has_quit) &&
                          (has_labs_words(inference->dialect) ||
                           (inference->has_again && inference->dialect->host_moves_first));
    if (can_assume)
        return verdict_make(STATUS_WARN, hint, "%s, so the file has the lab's words for that",
                            missing);
    return verdict_make(STATUS_FAIL, hint, NOT_WRITTEN "%s, so the words for that are unknown",
                        missing);
}

Verdict verdict_on_learning(const Inference *inference, const Transcript *transcript)
{
    if (!inference->dialect || !inference->has_moves)
        return verdict_make(STATUS_FAIL,
                            "play two whole matches with two programs that work together. For "
                            "cells with names of their own, use noughts-check client "
                            "--save-dialect, which asks for each cell",
                            NOT_WRITTEN "no moves were seen that a dialect can describe");
    g_autoptr(GError) error = NULL;
    if (!dialect_fits(inference->dialect, transcript, &error))
        return verdict_make(STATUS_FAIL,
                            "learn from two programs that keep the rules, and that send the same "
                            "messages in every match",
                            NOT_WRITTEN "%s", error->message);
    if (inference->unknown_cells)
        return on_unknown_cells(inference);
    if (!inference->has_again || !inference->has_quit)
        return on_missing_answer(inference);
    if (!inference->has_client_ending)
        return verdict_make(STATUS_WARN, "run it again, and let the client win one match",
                            "no move of the client's ended a match, so the file lacks any message, "
                            "such as \"Game Over\", that the host sends then");
    return verdict_make(STATUS_PASS, NULL, "use it with --dialect");
}
