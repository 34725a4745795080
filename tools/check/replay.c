#include "tools/check/replay.h"

#include "proto/lab/quit_message.h"
#include "proto/line.h"

#include <string.h>

typedef struct {
    Replay *replay;
    const TranscriptEntry *entry;
    InputState input_state;
    size_t first_read[N_SIDES];
    gint64 read_at_ms[N_SIDES];  /* Of each side's latest read. */
    gint64 began_at_ms[N_SIDES]; /* When the unread bytes began to arrive. */
    gint64 latest_at_ms;         /* When the latest message was complete. */
} Replayer;

static gboolean has_text(const GString *bytes)
{
    return strspn(bytes->str, " \t\r\n") < bytes->len;
}

/* What the side's unread bytes would be at another stage, or CHOICE_NONE. */
static int choice_at(const Replay *replay, LabSide side, ScriptStage stage)
{
    Script supposed = replay->script;
    supposed.stage = stage;
    supposed.index = 0;
    supposed.board = board_start(supposed.board.rules);
    if (script_sender(&supposed) != side)
        board_play(&supposed.board, 0);
    const GString *unread = replay->unread[side];
    size_t blanks = strspn(unread->str, " \t\r\n");
    ParsedMessage parsed =
        script_read(&supposed, &(LabInput){unread->str + blanks, unread->len - blanks,
                                           .input_state = INPUT_ENDED});
    return parsed.status == PARSE_MESSAGE ? parsed.choice : CHOICE_NONE;
}

static gboolean sounds_like_an_answer(const GString *bytes)
{
    return is_quit_message(bytes->str, bytes->len) ||
           g_regex_match_simple("^y\\s*$|^yes|again|rematch|game.?over", bytes->str,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Names the fault of a side whose unread bytes are not what is due. */
static FaultKind classify(const Replay *replay, LabSide side)
{
    const Script *script = &replay->script;
    if (script->stage == STAGE_DONE)
        return FAULT_AFTER_QUIT;
    if (script->stage <= STAGE_REPLY)
        return FAULT_WRONG_MESSAGE;
    int cell = choice_at(replay, side, STAGE_MOVE);
    gboolean is_move = cell >= 0 && cell < DIALECT_CELLS;
    if (script->board.outcome != OUTCOME_OPEN)
        return is_move ? FAULT_PLAYED_ON : FAULT_WRONG_MESSAGE;
    if (script->stage != STAGE_MOVE)
        return FAULT_WRONG_MESSAGE;
    if (is_move)
        return script_sender(script) == side ? FAULT_WRONG_MESSAGE : FAULT_OUT_OF_TURN;
    int answer = choice_at(replay, side, STAGE_ANSWER);
    if (answer == CHOICE_QUIT)
        return FAULT_QUIT_EARLY;
    gboolean is_answer = answer == CHOICE_AGAIN || sounds_like_an_answer(replay->unread[side]);
    return is_answer && script->board.n_moves > 0 ? FAULT_STOPPED_EARLY : FAULT_WRONG_MESSAGE;
}

static gboolean blame(Replay *replay, LabSide side, FaultKind fault)
{
    replay->fault = fault;
    replay->side = side;
    return FALSE;
}

static void note_glue(Replayer *replayer, LabSide side, const char *bytes, size_t length)
{
    Replay *replay = replayer->replay;
    if (replay->latest_side != side) {
        g_clear_pointer(&replay->unanswered_glued.bytes, g_free);
        return;
    }
    if (replay->latest[side]->len == 0 || *replay->script.dialect->terminator ||
        replayer->began_at_ms[side] - replayer->latest_at_ms >= LIMIT_CHECK_GLANCE_MS ||
        replay->unanswered_glued.bytes)
        return;
    char *both = g_strdup_printf("%s%.*s", replay->latest[side]->str, (int)length, bytes);
    replay->unanswered_glued = (GluedPair){side, both};
    if (!replay->first_glued.bytes)
        replay->first_glued = (GluedPair){side, g_strdup(both)};
}

static void accept_message(Replayer *replayer, const LabInput *input, const ParsedMessage *parsed)
{
    Replay *replay = replayer->replay;
    Script *script = &replay->script;
    LabSide side = script_sender(script);
    note_glue(replayer, side, input->bytes, parsed->length);
    g_string_append_len(g_string_truncate(replay->latest[side], 0), input->bytes,
                        (gssize)parsed->length);
    replay->latest_side = side;
    replay->latest_stage = script->stage;
    replayer->latest_at_ms = replayer->began_at_ms[side] = replayer->read_at_ms[side];
    script_accept(script, input, parsed);
    if (replay->latest_stage == STAGE_MOVE && script->board.outcome != OUTCOME_OPEN)
        g_array_append_val(replay->matches, script->board);
}

/* Returns whether it took anything from the side whose message is due. */
static gboolean read_due_message(Replayer *replayer)
{
    Replay *replay = replayer->replay;
    const Script *script = &replay->script;
    LabSide side = script_sender(script);
    GString *unread = replay->unread[side];
    if (script->stage == STAGE_DONE)
        return has_text(unread) && blame(replay, side, FAULT_AFTER_QUIT);
    LabInput input = {unread->str, unread->len,
                      side == replayer->entry->side ? replayer->input_state : INPUT_QUIET,
                      replayer->first_read[side]};
    ParsedMessage parsed = script_read(script, &input);
    if (parsed.status == PARSE_INCOMPLETE || parsed.status == PARSE_AMBIGUOUS)
        return FALSE;
    if (parsed.status == PARSE_UNEXPECTED)
        return blame(replay, side, classify(replay, side));
    if (parsed.status == PARSE_MESSAGE && script->stage == STAGE_MOVE) {
        if (parsed.choice == CHOICE_QUIT)
            return blame(replay, side, FAULT_QUIT_EARLY);
        if (board_refusal(&script->board, (Move)parsed.choice))
            return blame(replay, side, FAULT_TAKEN_CELL);
    }
    if (parsed.status == PARSE_MESSAGE)
        accept_message(replayer, &input, &parsed);
    g_string_erase(unread, 0, (gssize)parsed.length);
    replayer->first_read[side] = 0;
    return TRUE;
}

/* Fixed messages may cross on the wire, as both names do, or `again` and its echo. */
static gboolean may_speak_early(const Replay *replay, LabSide side)
{
    const Script *script = &replay->script;
    const char *echo = dialect_phrases(script->dialect, PHRASE_AGAIN_REPLY)[0];
    if (script->stage == STAGE_ANSWER)
        return echo && g_ascii_strncasecmp(replay->unread[side]->str, echo, strlen(echo)) == 0;
    return script->stage != STAGE_MOVE && script->stage != STAGE_DONE;
}

static void take_entry(Replayer *replayer)
{
    Replay *replay = replayer->replay;
    const TranscriptEntry *entry = replayer->entry;
    if (replay->unread[entry->side]->len == 0) {
        replayer->first_read[entry->side] = entry->bytes->len;
        replayer->began_at_ms[entry->side] = entry->at_ms;
    }
    replayer->read_at_ms[entry->side] = entry->at_ms;
    g_string_append_len(replay->unread[entry->side], entry->bytes->str, (gssize)entry->bytes->len);
    while (read_due_message(replayer))
        continue;
    LabSide idle = side_opposite(script_sender(&replay->script));
    if (!replay->fault && replayer->input_state != INPUT_OPEN && has_text(replay->unread[idle]) &&
        !may_speak_early(replay, idle))
        blame(replay, idle, classify(replay, idle));
}

static InputState state_after(const Transcript *transcript, guint index)
{
    if (index + 1 == transcript->entries->len)
        return INPUT_QUIET;
    const TranscriptEntry *entry = transcript_entry(transcript, index);
    const TranscriptEntry *next = transcript_entry(transcript, index + 1);
    gboolean goes_on = next->side == entry->side && next->bytes->len > 0 &&
                       next->at_ms - entry->at_ms < LIMIT_LAB_QUIET_MS;
    return goes_on ? INPUT_OPEN : INPUT_QUIET;
}

/* A side may close once it has no more to say, so only what follows shows if that was too soon. */
static void judge_close(Replay *replay, const Transcript *transcript)
{
    const Script *script = &replay->script;
    for (guint i = 0; i < replay->n_entries && script->stage != STAGE_DONE; i++) {
        const TranscriptEntry *entry = transcript_entry(transcript, i);
        if (entry->bytes->len > 0)
            continue;
        blame(replay, entry->side, FAULT_CLOSED);
        replay->n_entries = i + 1;
        replay->silence_ms = entry->at_ms - (i ? transcript_entry(transcript, i - 1)->at_ms : 0);
    }
}

static void follow(Replay *replay, Dialect *dialect, const Transcript *transcript, guint n_entries)
{
    *replay = (Replay){.unread = {g_string_new(NULL), g_string_new(NULL)},
                       .latest = {g_string_new(NULL), g_string_new(NULL)},
                       .matches = g_array_new(FALSE, FALSE, sizeof(Board))};
    script_init(&replay->script, dialect, SIDE_CLIENT, NULL);
    Replayer replayer = {.replay = replay};
    while (!replay->fault && replay->n_entries < n_entries) {
        replayer.entry = transcript_entry(transcript, replay->n_entries);
        replayer.input_state = state_after(transcript, replay->n_entries++);
        if (replayer.entry->bytes->len > 0)
            take_entry(&replayer);
    }
    if (!replay->fault)
        judge_close(replay, transcript);
}

void replay_run(Replay *replay, Dialect *dialect, const Transcript *transcript)
{
    follow(replay, dialect, transcript, transcript->entries->len);
    guint n_entries = replay->n_entries;
    if (replay->fault != FAULT_CLOSED || n_entries == transcript->entries->len)
        return;
    /* What was sent to a program after it had closed is not why it closed. */
    replay_clear(replay);
    follow(replay, dialect, transcript, n_entries);
}

void replay_clear(Replay *replay)
{
    if (!replay->matches)
        return;
    script_clear(&replay->script);
    for (LabSide side = 0; side < N_SIDES; side++) {
        g_string_free(replay->unread[side], TRUE);
        g_string_free(replay->latest[side], TRUE);
    }
    g_free(replay->first_glued.bytes);
    g_free(replay->unanswered_glued.bytes);
    g_clear_pointer(&replay->matches, g_array_unref);
}

char *replay_contradiction(const Replay *replay)
{
    LabSide side = replay->side;
    if (replay->fault == FAULT_QUIT_EARLY)
        return NULL;
    /* Blanks left over are harmless, but not blanks that stopped the replay. */
    if (replay->fault <= FAULT_CLOSED) {
        side = has_text(replay->unread[SIDE_CLIENT]) ? SIDE_CLIENT : SIDE_HOST;
        if (!has_text(replay->unread[side]))
            return NULL;
    }
    g_autofree char *sent = line_quote(replay->unread[side]->str, replay->unread[side]->len);
    g_autofree char *due = script_expectation(&replay->script);
    return g_strdup_printf(
        "the %s sent %s where the file would expect %s%s from the %s", side_name(side), sent, due,
        replay->fault == FAULT_TAKEN_CELL ? ", to a free cell," : "",
        side_name(replay->script.stage == STAGE_DONE ? side : script_sender(&replay->script)));
}
