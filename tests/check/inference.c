/* A dialect learnt from one series must fit other series of the same pair, under other names. */
#include "base/rng.h"
#include "tests/support/check.h"
#include "tools/check/saving.h"

#include <string.h>

#define N_SEEDS 6
#define N_MATCHES 5

/* In a cell, # is its number, and @ and ^ are its row and column. The rest is JSON with ' for ". */
typedef struct {
    const char *cell;
    int base;
    const char *rest;
    const char *host_cell;
} Kind;

static const Kind kinds[] = {
    {"#", 1, .rest = ""},
    {"#", 0, .rest = ",'again':'y','quit':'n'"},
    {"@,^", 0, .rest = ",'again':'Play again','quit':'Fun times!'"},
    {"@,^", 1, .rest = ",'again':'True','quit':'False'"},
    {"^@", 0, .rest = ""},
    {"@^", 1, .rest = ""},
    {"@ ^", 1, .rest = ",'again':'1','quit':'0'"},
    {"@-^", 0, .rest = ",'again':'again','quit':'done'"},
    {"(@, ^)", 0, .rest = ",'reply':[]"},
    {"@ ^", 0, .rest = ",'again_reply':'Play Again'"},
    {"@^x", 0, "", "@^o"},
    {"1:#", 1, "", "2:#"},
    {"b#", 1, .rest = ",'after_last_move':'Game Over'"},
    {"#", 1, .rest = ",'greeting':'Lab 4 is ready','reply':'Player 2'"},
    {"#", 0, .rest = ",'reply':'bob7'"},
    {"#", 1, .rest = ",'reply':['Welcome, {name}','{host}']"},
    {"#", 1, .rest = ",'name':'NAME {name}','reply':'NAME {host}'"},
    {"@,^", 0, .rest = ",'name':'nick,{name}','reply':'nick,{host}','again':'yes','quit':'no'"},
    {"#", 1, .rest = ",'name':'{name},X','reply':'{host},O'"},
    {"move,@,^", 0, .rest = ",'again':'reset.','quit':'quit.'"},
    {"#-{name}", 0, ",'greeting':'accepted','again':'More?'", "#-{host};0"},
    {"{name}:#", 1, "", "{host}:#"},
    {"cell#", 1,
     .rest = ",'greeting':['Hi!','Name?'],'reply':['Player 2','Go!'],'after_move':'Yours!'"},
    {"#", 1, .rest = ",'after_move':'Yours','after_last_move':'Done','again_reply':'OK'"},
    {"{\\'op\\': \\'Move\\', \\'r\\': @, \\'c\\': ^}", 0,
     .rest = ",'name':'{\\'op\\': \\'Player\\', \\'text\\': \\'{name}\\'}','again':'{\\'op\\': "
             "\\'More\\'}',"
             "'reply':'{\\'op\\': \\'Player\\', \\'text\\': \\'{host}\\'}','quit':'{\\'op\\': "
             "\\'End\\'}'"},
    {"#", 1, .rest = ",'first':'host','greeting':'{host}','reply':[]"},
    {"@,^", 0, .rest = ",'first':'host','again':'y','quit':'n'"},
    {"#", 0, .rest = ",'first':'host','after_last_move':'Over','again_reply':'OK'"},
    {"#", 1, .rest = ",'terminator':'\\n','greeting':['Hello','Name?']"},
    {"@,^", 1, .rest = ",'terminator':'\\r\\n'"},
    {"@ ^", 0, .rest = ",'terminator':';'"},
    {"#", 0, .rest = ",'terminator':'<END>'"},
};

typedef enum {
    WRITES_WHOLE,
    WRITES_SPLIT_MOVES,   /* The client's, byte by byte. */
    WRITES_SLOWLY,        /* Only pairs are split, and with a pause. */
    WRITES_GLUED_MOVES,   /* A move shares a read with the answer before it. */
    WRITES_WITHOUT_PAUSE, /* Separate reads, all at once. */
    N_WRITES,
} Writes;

static void append_cells(GString *text, const char *field, const char *form, int base)
{
    g_string_append_printf(text, "'%s':[", field);
    for (int cell = 0; cell < DIALECT_CELLS; cell++) {
        g_autofree char *spelled = g_strdup(form);
        g_strdelimit(spelled, "#", (char)('0' + base + cell));
        g_strdelimit(spelled, "@", (char)('0' + base + cell / 3));
        g_strdelimit(spelled, "^", (char)('0' + base + cell % 3));
        g_string_append_printf(text, "'%s'%c", spelled, cell + 1 < DIALECT_CELLS ? ',' : ']');
    }
}

static Dialect *dialect_of(const Kind *kind)
{
    g_autoptr(GString) text = g_string_new("{");
    append_cells(text, "cells", kind->cell, kind->base);
    append_cells(g_string_append_c(text, ','), "host_cells", kind->host_cell ?: kind->cell,
                 kind->base);
    g_string_append_printf(text, "%s}", kind->rest);
    return dialect_parse("kind", g_strdelimit(text->str, "'", '"'), NULL);
}

/* The last two matches are fixed, so that each side ends one, and every cell is played. */
static int choose(const Script *script, int *n_matches, Rng *rng)
{
    static const Move openings[][DIALECT_CELLS] = {{0, 1, 2, 4, 3, 5, 7, 6, 8}, {0, 6, 1, 7, 3, 8}};
    if (script->stage == STAGE_ANSWER)
        return ++*n_matches < N_MATCHES ? CHOICE_AGAIN : CHOICE_QUIT;
    if (script->stage != STAGE_MOVE)
        return CHOICE_NONE;
    if (*n_matches >= N_MATCHES - 2)
        return openings[N_MATCHES - 1 - *n_matches][script->board.n_moves];
    Move moves[GAME_MAX_MOVES];
    return moves[rng_below(rng, board_legal_moves(&script->board, moves))];
}

static Transcript *play(Dialect *dialect, const char *name, Writes writes, guint64 seed)
{
    Transcript *transcript = transcript_new();
    Rng rng = rng_from_seed(seed);
    g_auto(Script) script;
    script_init(&script, dialect, SIDE_CLIENT, name);
    g_autoptr(GString) read = g_string_new(NULL);
    gint64 at_ms = 0;
    for (int n_matches = 0; script.stage != STAGE_DONE;) {
        LabSide side = script_sender(&script);
        ScriptStage stage = script.stage;
        g_autofree char *message = script_say(&script, choose(&script, &n_matches, &rng));
        g_string_append(read, message);
        if (writes == WRITES_GLUED_MOVES && stage == STAGE_ANSWER && script.stage == STAGE_MOVE &&
            !g_ascii_isdigit(*message))
            continue;
        at_ms += writes == WRITES_WITHOUT_PAUSE && stage > STAGE_REPLY ? 1 : 300;
        gboolean splits =
            (writes == WRITES_SPLIT_MOVES || (writes == WRITES_SLOWLY && read->len == 2)) &&
            stage == STAGE_MOVE && side == SIDE_CLIENT;
        for (size_t at = 0; at < read->len; at += splits ? 1 : read->len)
            transcript_add(transcript, side, at_ms += writes == WRITES_SLOWLY ? 150 : 0,
                           read->str + at, splits ? 1 : read->len);
        g_string_truncate(read, 0);
    }
    return transcript;
}

static gboolean learns(Dialect *dialect, Writes writes, guint64 seed)
{
    static const char *const names[] = {"ann", "ann7", "Ann Lee", "jo", "Zo\xc3\xab", "player2"};
    /* A host that says "player2" to player2 may be giving its own name. */
    const char *reply = dialect_phrases(dialect, PHRASE_REPLY)[0] ?: "";
    size_t n_names = G_N_ELEMENTS(names) - (strstr(reply, "{name}") != NULL);
    g_autoptr(Transcript) seen = play(dialect, names[seed % n_names], writes, seed);
    g_auto(Inference) inference;
    infer_dialect(&inference, seen, "player1", TRUE);
    g_auto(Verdict) verdict = verdict_on_learning(&inference, seen);
    if (!CHECK_STR(verdict.text, "use it with --dialect"))
        return FALSE;
    g_autoptr(Transcript) other = play(dialect, "carla", WRITES_WHOLE, seed + N_SEEDS);
    g_autoptr(GError) error = NULL;
    dialect_fits(inference.dialect, other, &error);
    /* A file that takes any first message for a name would fit too, and fail against the host. */
    gboolean has_wrapper = !g_str_equal(dialect_phrases(dialect, PHRASE_NAME)[0], "{name}");
    return CHECK_NO_ERROR(error) && CHECK_STR(inference.dialect->terminator, dialect->terminator) &&
           (!has_wrapper || CHECK_STR(dialect_phrases(inference.dialect, PHRASE_NAME)[0],
                                      dialect_phrases(dialect, PHRASE_NAME)[0]));
}

static void every_kind_is_learnt_however_it_is_written(void)
{
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(Dialect) dialect = dialect_of(kind);
        REQUIRE(dialect);
        for (int run = 0; run < N_WRITES * N_SEEDS; run++) {
            if (learns(dialect, (Writes)(run / N_SEEDS), (guint64)run))
                continue;
            FAIL("%s%s, in run %d", kind->cell, kind->rest, run);
            break;
        }
    }
}

SUITE(TEST(every_kind_is_learnt_however_it_is_written))
