/* What `between` says of a pair, for one planted fault after another. */
#include "tests/support/check.h"
#include "tools/check/saving.h"
#include "tools/fuzzers/support/transcript_text.h"

#include <string.h>

#define NAMES "cann|hplayer1|"
#define CLIENT_WINS "c1|h4|c5|h6|c9|"
#define HOST_WINS "c1|h7|c2|h8|c4|h9|"
#define TIE "c1|h2|c3|h5|c4|h6|c8|h7|c9|"
#define AGAIN "cPlay Again|"
#define QUIT "cFun Times|c|h"
#define COUNTING "count cells differently"

typedef struct {
    const char *transcript;
    const char *culprit;
    const char *text;
    const char *hint;
} Case;

static const Case faults[] = {
    {NAMES "c9|h9", "host", "played \"9\", a cell that was already taken", "cell is taken"},
    {NAMES "c9|h1|c1|h", "client", "already taken", "cell is taken"},
    {NAMES "c9|c1|h2", "client", "played \"1\" out of turn", "ignore clicks"},
    {NAMES "c9|h1|h2|c3", "host", "played \"2\" out of turn", "ignore clicks"},
    {NAMES CLIENT_WINS AGAIN "h5", "host", "out of turn", "moves first in every match"},
    {NAMES CLIENT_WINS "h2|" AGAIN "h", "host", "after the match was over (the client won)",
     "eight"},
    {NAMES HOST_WINS "c5|h|c", "client", "after the match was over (the host won)", "eight lines"},
    {NAMES "c1|h4|c2|h5|c3|h6|" AGAIN "h", "host", "played \"6\" after the match", COUNTING},
    {NAMES "c9|h1|c2|h4|" AGAIN "h", "client", "stopped early", "test for a win"},
    {NAMES "c9|h8|c7|" AGAIN "h", "client", "stopped early", "both X and O"},
    {NAMES "c9|h1|c2|h4|" QUIT, "client", "quit with \"Fun Times\" before", "if you pressed Quit"},
    {NAMES "c9|h1|c2|hoops|c", "host", "sent \"oops\"; expected a move", "only the move"},
    {"cann|hplayer1|c0,0|h1,1|c7,1|h", "client", "sent \"7,1\"", "names no cell"},
    {NAMES CLIENT_WINS "cPlay Again5|w|c|h", "client", "glued together, as \"Play Again5\"",
     "sleep"},
    {NAMES CLIENT_WINS AGAIN "C5|h|c", "client", "glued together", "sleep"},
    {NAMES CLIENT_WINS "c|h", "client", "which ended the match (the client won)", "crashed"},
    {NAMES TIE "h|c", "host", "closed the connection before the series was over",
     "names the line. Check that it can read \"9\", spelled just so. Or else the two sides count"},
    {NAMES "c1,1|h|c", "host", "after it was sent \"1,1\"", "Check that it can read"},
    {NAMES "c0|h|c", "host", "after it was sent \"0\"", "client counts from 0 and the host from 1"},
    {NAMES "c0|h9|c|h", NULL, "the client counts from 0 and the host from 1", "one numbering"},
    {NAMES "c3,3|h0,0|c|h", NULL, "the client counts from 1 and the host from 0", "one numbering"},
    {NAMES "c1|h4|c2|h5|c3|" AGAIN "h|c", "host", "was sent \"Play Again\"", COUNTING},
    {NAMES CLIENT_WINS AGAIN "hPlay Again|c1|h2|c|h", "client", "closed the connection",
     "the host is at fault: it sends \"Play Again\""},
    {NAMES CLIENT_WINS "hGame Over|" AGAIN "c9|h1|c|h", "client", "closed the connection",
     "the host is at fault: it sends \"Game Over\""},
    {NAMES "c9|h4|c|h", "client", "closed the connection", "took the host's name for a move"},
    {NAMES CLIENT_WINS AGAIN "h|c8|c", "host", "after it was sent \"Play Again\"", "such as \"y\""},
    {"", "client", "waiting for each other", "greeting"},
    {"cann", "host", "waiting for the host to send its name", "must send its own"},
    {"cann$|hplayer1$|c5", "host", "waiting for the host to send a move", "newline"},
    {NAMES CLIENT_WINS, "client", "waiting for each other", "if the client does not ask"},
    {NAMES "c9|h1|c8|h2|c6|h3|w|h|c", "client", "Then the host closed",
     "missed that the match is over"},
    {NAMES CLIENT_WINS AGAIN, "client", "waiting for each other", "echo"},
    {NAMES CLIENT_WINS AGAIN "c5", "host", "waiting for each other", "words for a rematch"},
    {NAMES "c\x80\x04K\x05.", NULL, "not text", "pickle"},
    {NAMES "cX........|hXO.......|cXOX......|hXOXO.....", NULL, "cannot tell", "one cell"},
};

static void analyse(Analysis *analysis, const char *text, const char *dialect_name)
{
    g_autoptr(Transcript) transcript = transcript_from_text(text, strlen(text));
    g_autoptr(Dialect) stated = dialect_name ? dialect_built_in(dialect_name) : NULL;
    analysis_run(analysis, transcript, stated, "player1", TRUE);
}

static void each_fault_gets_its_own_side_and_cause(void)
{
    for (const Case *fault = faults; fault < faults + G_N_ELEMENTS(faults); fault++) {
        g_auto(Analysis) analysis;
        analyse(&analysis, fault->transcript, NULL);
        g_auto(Verdict) verdict = verdict_on_rules(&analysis);
        gboolean expects_counting = strstr(fault->hint, "count") != NULL;
        if (!CHECK_INT(verdict.status, STATUS_FAIL) || !CHECK_CONTAINS(verdict.text, fault->text) ||
            !CHECK_STR(verdict.culprit ?: "", fault->culprit ?: "") ||
            !CHECK_CONTAINS(verdict.hint, fault->hint) ||
            !CHECK_INT(strstr(verdict.hint, COUNTING) != NULL, expects_counting))
            FAIL("in %s", fault->transcript);
    }
}

static void sound_pairs_pass(void)
{
    static const char *const pairs[] = {
        NAMES CLIENT_WINS AGAIN HOST_WINS AGAIN TIE QUIT,
        NAMES HOST_WINS "h|cFun Times|c",
        "cann|c1|hplayer1|h4|c5|h6|c9|" QUIT,
        NAMES CLIENT_WINS "hPlay Again|" AGAIN HOST_WINS "hPlay Again|" AGAIN TIE QUIT,
        "hplayer1|cann|h1|c4|h5|c6|h9|hPlay Again|h5|c|h",
        "hplayer1|cann|h1|c4|h5|c6|h9|hPlay Again|cFun Times|h5|c|h",
        "hplayer1|cann|h1|c4|h5|c6|h9|hPlay Again|h5|cFun Times|c|h",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(Analysis) analysis;
        analyse(&analysis, pairs[i], NULL);
        g_auto(Verdict) verdict = verdict_on_rules(&analysis);
        if (!CHECK_CONTAINS(verdict.text, "neither side broke a rule"))
            FAIL("in %s", pairs[i]);
    }
}

static void a_stated_dialect_binds_both_sides(void)
{
    g_auto(Analysis) analysis;
    analyse(&analysis, NAMES CLIENT_WINS "cy|" HOST_WINS "cn", "digits1");
    g_auto(Verdict) verdict = verdict_on_rules(&analysis);
    CHECK_CONTAINS(verdict.text, "the client sent \"y\"; expected \"Play Again\"");
}

static void glue_that_the_host_survives_is_a_warning(void)
{
    g_auto(Analysis) analysis;
    analyse(&analysis, NAMES CLIENT_WINS "cPlay Again1|h4|c5|h6|c9Fun Times", NULL);
    g_auto(Verdict) rules = verdict_on_rules(&analysis);
    g_auto(Verdict) glue = verdict_on_glue(&analysis);
    CHECK_INT(rules.status, STATUS_PASS);
    CHECK_INT(glue.status, STATUS_WARN);
    CHECK_CONTAINS(glue.text, "\"Play Again1\"");
}

static void what_cannot_be_learnt_is_said_with_what_to_play(void)
{
    static const Case cases[] = {
        {NAMES "c2|h1|c5|h3|c8|" AGAIN "c2|h1|c5|h3|c8|" QUIT, NULL,
         "no file was written: the moves "
         "do not show whether cells count from 0 or from 1",
         "top left cell and the bottom right"},
        {NAMES "cnw|hw|cn|hc|cne|" AGAIN "cnw|hw|cn|hse|cne|" QUIT, NULL,
         "no file was written: some",
         "play the middle right cell and the bottom left cell and the bottom middle cell"},
        {NAMES CLIENT_WINS "cn|c|h", NULL, "no file was written: no rematch", "play again"},
        {NAMES CLIENT_WINS "cy|" TIE "c|h", NULL, "no file was written: nobody quit", "quit"},
        {NAMES CLIENT_WINS QUIT, NULL, "no rematch was played, so the file has the lab's", "again"},
        {NAMES HOST_WINS AGAIN HOST_WINS QUIT, NULL, "Game Over", "let the client win"},
        {NAMES CLIENT_WINS "hX wins|" AGAIN TIE "hTie|" QUIT, NULL,
         "no file was written: the host sent \"Tie", "same messages"},
        {NAMES CLIENT_WINS AGAIN TIE "cFun Times|hBye", NULL, "no file was written: the host", ""},
    };
    for (const Case *one = cases; one < cases + G_N_ELEMENTS(cases); one++) {
        g_autoptr(Transcript) transcript =
            transcript_from_text(one->transcript, strlen(one->transcript));
        g_auto(Inference) inference;
        infer_dialect(&inference, transcript, "player1", TRUE);
        g_auto(Verdict) verdict = verdict_on_learning(&inference, transcript);
        CHECK_CONTAINS(verdict.text, one->text);
        CHECK_CONTAINS(verdict.hint, one->hint);
        CHECK_INT(verdict.status, strstr(one->text, "no file") ? STATUS_FAIL : STATUS_WARN);
    }
}

SUITE(TEST(each_fault_gets_its_own_side_and_cause), TEST(sound_pairs_pass),
      TEST(a_stated_dialect_binds_both_sides), TEST(glue_that_the_host_survives_is_a_warning),
      TEST(what_cannot_be_learnt_is_said_with_what_to_play))
