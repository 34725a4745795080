/* What noughts-check between makes of any transcript. See transcript_text.h for the input. */
#include "tools/check/saving.h"
#include "tools/fuzzers/support/fuzz.h"
#include "tools/fuzzers/support/transcript_text.h"

static void expect_safe(Verdict *verdict)
{
    fuzz_trace("verdict:", verdict->text, -1);
    EXPECT(is_printable(verdict->text) && is_printable(verdict->hint ?: ""),
           "a verdict is safe to show");
    EXPECT((verdict->hint != NULL) == (verdict->status >= STATUS_WARN), "a problem has a hint");
    verdict_clear(verdict);
}

static void expect_file_fits(const Inference *inference, const Transcript *transcript)
{
    g_autofree char *text = dialect_text(inference->dialect, &(DialectChanges){0});
    g_autoptr(Dialect) saved = dialect_parse("saved", text, NULL);
    EXPECT(saved, "a saved file can be read: %s", text);
    g_auto(Replay) replay;
    replay_run(&replay, saved, transcript);
    EXPECT(replay.fault <= FAULT_QUIT_EARLY, "a saved file fits its transcript: %s", text);
}

static void judge(const Transcript *transcript, Dialect *stated, gboolean has_ended)
{
    g_auto(Analysis) analysis;
    analysis_run(&analysis, transcript, stated, "player1", has_ended);
    Verdict verdicts[] = {verdict_on_learning(&analysis.inference, transcript),
                          verdict_on_rules(&analysis), verdict_on_wording(&analysis),
                          verdict_on_glue(&analysis)};
    if (verdicts[0].status != STATUS_FAIL)
        expect_file_fits(&analysis.inference, transcript);
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
        expect_safe(&verdicts[i]);
}

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(Transcript) transcript = transcript_from_text(bytes, size);
    g_autoptr(Dialect) stated = size % 4 == 0 ? dialect_built_in("digits1") : NULL;
    judge(transcript, stated, size % 3 != 0);
}
