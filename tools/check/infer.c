#include "tools/check/infer.h"

#include "proto/lab/quit_message.h"
#include "tools/check/cell_words.h"
#include "tools/check/name_marks.h"

#include <string.h>

typedef struct {
    Inference *result;
    const Segments *segments;
    guint n_messages;
    const char *host_name;
    char *name;
    LabSide opener;
    GPtrArray *after_move; /* As sent. */
    GArray *matches;
    DialectChanges changes;
    gboolean has_ended;
} Learner;

static const Message *message_at(const Learner *learner, guint index)
{
    return segments_at(learner->segments, index);
}

/* The side's first move, or other message, from `start` on; n_messages if there is none. */
static guint find(const Learner *learner, guint start, LabSide side, gboolean is_move)
{
    while (start < learner->n_messages && (message_at(learner, start)->side != side ||
                                           message_at(learner, start)->is_move != is_move))
        start++;
    return MIN(start, learner->n_messages);
}

static const char *text_at(const Learner *learner, guint index)
{
    return index < learner->n_messages ? message_at(learner, index)->text : "";
}

static char *phrase_of(const Learner *learner, const char *text, LabSide side)
{
    return name_marks_put(text, side, learner->name, learner->host_name);
}

/* Sets a field to the side's messages in this range, unless it is set already. */
static void learn_list(Learner *learner, Phrase phrase, LabSide side, guint start, guint end)
{
    if (learner->changes.phrases[phrase])
        return;
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    const char *name = phrase == PHRASE_GREETING ? "" : learner->name;
    for (guint i = start; (i = find(learner, i, side, FALSE)) < end; i++) {
        /* The host's name gives way to a client that has the same, but a greeting cannot. */
        gboolean is_clash = g_ascii_strcasecmp(learner->name, learner->host_name) == 0;
        g_autofree char *text =
            name_marks_put(text_at(learner, i), side, name, is_clash ? "" : learner->host_name);
        g_strv_builder_add(list, text);
    }
    learner->changes.phrases[phrase] = g_strv_builder_end(list);
}

static void learn_names(Learner *learner, guint first_move)
{
    guint name_at = find(learner, 0, SIDE_CLIENT, FALSE);
    const char *message = text_at(learner, name_at);
    learner->name = name_in_message(message, text_at(learner, find(learner, 0, SIDE_HOST, FALSE)),
                                    text_at(learner, find(learner, 0, SIDE_CLIENT, TRUE)));
    learn_list(learner, PHRASE_GREETING, SIDE_HOST, 0, name_at);
    const char *found = *learner->name ? g_strrstr(message, learner->name) : NULL;
    if (found) {
        GStrv name = learner->changes.phrases[PHRASE_NAME] = g_new0(char *, 2);
        name[0] = g_strdup_printf("%.*s" DIALECT_NAME_MARK "%s", (int)(found - message), message,
                                  found + strlen(learner->name));
    }
    /* A host that has said nothing yet still owes its name. A hasty client moves before that. */
    guint reply_at = find(learner, name_at, SIDE_HOST, FALSE);
    guint end = find(learner, 0, SIDE_HOST, TRUE);
    if (reply_at < first_move)
        end = first_move;
    if (reply_at < end || first_move < learner->n_messages)
        learn_list(learner, PHRASE_REPLY, SIDE_HOST, name_at, end);
}

static gboolean is_labs(const char *text, Phrase phrase)
{
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    return g_ascii_strcasecmp(text, dialect_phrases(plain, phrase)[0]) == 0;
}

static void learn_after_move(Learner *learner)
{
    guint start = find(learner, 0, SIDE_CLIENT, TRUE) + 1;
    guint end = start;
    for (; end < learner->n_messages && !message_at(learner, end)->is_move; end++) {
        const Message *message = message_at(learner, end);
        if (is_labs(message->text, PHRASE_AGAIN) ||
            is_quit_message(message->text, strlen(message->text)))
            break;
        if (message->side == SIDE_CLIENT)
            g_ptr_array_add(learner->after_move, message->text);
    }
    learn_list(learner, PHRASE_AFTER_MOVE, SIDE_CLIENT, start, MIN(end, learner->n_messages));
}

/* Whether the side says this only once a match is over. */
static gboolean is_answer(const Learner *learner, guint index, LabSide side)
{
    const Message *message = message_at(learner, index);
    return !message->is_move && message->side == side &&
           !g_ptr_array_find_with_equal_func(learner->after_move, message->text, g_str_equal, NULL);
}

/* A host that moves first and leaves the rematch to the client has only moved out of turn. */
static LabSide find_opener(const Learner *learner, guint first_move)
{
    if (first_move == learner->n_messages || message_at(learner, first_move)->side == SIDE_CLIENT)
        return SIDE_CLIENT;
    for (guint i = first_move; i < learner->n_messages && !is_answer(learner, i, SIDE_HOST); i++) {
        if (is_answer(learner, i, SIDE_CLIENT) && is_labs(text_at(learner, i), PHRASE_AGAIN))
            return SIDE_CLIENT;
    }
    return SIDE_HOST;
}

static void find_matches(Learner *learner, guint first_move)
{
    MatchSpan match = {.start = first_move};
    for (guint i = first_move; i < learner->n_messages; i++) {
        if (message_at(learner, i)->is_move)
            match.tail = i + 1;
        match.is_answered |= is_answer(learner, i, learner->opener);
        match.end = i + 1;
        if (match.end == learner->n_messages ||
            (match.is_answered && message_at(learner, match.end)->is_move)) {
            g_array_append_val(learner->matches, match);
            match = (MatchSpan){.start = i + 1};
        }
    }
}

static gboolean knows(const Learner *learner, Phrase phrase, const char *text)
{
    GStrv known = learner->changes.phrases[phrase];
    return known && g_strv_contains((const char *const *)known, text);
}

/* A program may pass on what its user typed, such as y or yes, so each wording is kept. */
static void add_wording(Learner *learner, Phrase phrase, const char *text)
{
    GStrv *list = &learner->changes.phrases[phrase];
    guint count = *list ? g_strv_length(*list) : 0;
    if (knows(learner, phrase, text))
        return;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(text);
    (*list)[count + 1] = NULL;
}

/* Returns whether it asks for a rematch. */
static gboolean learn_answer(Learner *learner, const MatchSpan *match, guint index)
{
    const char *sent = text_at(learner, index);
    g_autofree char *text = phrase_of(learner, sent, learner->opener);
    gboolean is_again = match->end < learner->n_messages || knows(learner, PHRASE_AGAIN, text) ||
                        is_labs(sent, PHRASE_AGAIN);
    if (!is_again && !learner->result->has_again && !is_quit_message(sent, strlen(sent)))
        is_again = !learner->has_ended ||
                   g_regex_match_simple("^y(es)?$|again\\W*$", sent, G_REGEX_CASELESS, 0);
    add_wording(learner, is_again ? PHRASE_AGAIN : PHRASE_QUIT, text);
    *(is_again ? &learner->result->has_again : &learner->result->has_quit) = TRUE;
    return is_again;
}

static void learn_ending(Learner *learner, const MatchSpan *match)
{
    guint answer = match->end;
    for (guint i = match->tail; i < match->end; i++) {
        if (is_answer(learner, i, learner->opener))
            answer = i;
    }
    guint echo = match->tail;
    if (message_at(learner, match->tail - 1)->side == SIDE_CLIENT) {
        /* A host may ask for a rematch too, before it has read the client's wish. */
        while (echo < answer && (message_at(learner, echo)->side == SIDE_CLIENT ||
                                 !is_labs(text_at(learner, echo), PHRASE_AGAIN)))
            echo++;
        learn_list(learner, PHRASE_AFTER_LAST_MOVE, SIDE_HOST, match->tail, echo);
        learner->result->has_client_ending = TRUE;
    }
    if (answer == match->end || !learn_answer(learner, match, answer))
        return;
    while (echo < answer && !g_str_equal(text_at(learner, echo), text_at(learner, answer)))
        echo++;
    learn_list(learner, PHRASE_AGAIN_REPLY, side_opposite(learner->opener), echo, match->end);
}

static char *spell_in_words(const Learner *learner, LabSide side, Move cell)
{
    const char *found = NULL;
    const char *example = "";
    for (guint i = 0; i < learner->n_messages; i++) {
        const Message *move = message_at(learner, i);
        if (move->is_move && cell_of_words(example = move->text) == cell) {
            found = move->text;
            if (move->side == side)
                break;
        }
    }
    return found ? g_strdup(found) : cell_spelled_like(example, cell);
}

static void learn_cells(Learner *learner, LabSide side)
{
    Inference *result = learner->result;
    const Numbering *numbering = &result->numbering;
    GStrv cells = learner->segments->has_word_cells
                      ? g_new0(char *, DIALECT_CELLS + 1)
                      : dialect_cells_in_format(numbering->formats[side], numbering->base);
    for (Move cell = 0; cells && cell < DIALECT_CELLS; cell++) {
        g_autofree char *text = cells[cell] ?: spell_in_words(learner, side, cell);
        result->unknown_cells |= (guint)!text << cell;
        cells[cell] =
            text ? phrase_of(learner, text, side) : g_strdup_printf("(cell %d)", cell + 1);
    }
    learner->changes.phrases[side == SIDE_HOST ? PHRASE_HOST_CELLS : PHRASE_CELLS] = cells;
}

static void learn_matches(Learner *learner, guint first_move)
{
    Inference *result = learner->result;
    learn_after_move(learner);
    learner->opener = find_opener(learner, first_move);
    learner->changes.host_moves_first = learner->opener == SIDE_HOST;
    find_matches(learner, first_move);
    result->numbering =
        numbering_find(learner->segments, learner->matches, learner->name, learner->has_ended);
    result->has_moves = result->numbering.is_readable;
    if (!result->has_moves)
        return;
    learn_cells(learner, SIDE_CLIENT);
    learn_cells(learner, SIDE_HOST);
    if (!result->numbering.is_settled)
        result->unknown_cells = 1U | 1U << (DIALECT_CELLS - 1);
    for (guint i = 0; i < learner->matches->len; i++) {
        const MatchSpan *match = &g_array_index(learner->matches, MatchSpan, i);
        if (!numbering_ends_match(&result->numbering, learner->segments, match))
            break;
        learn_ending(learner, match);
    }
}

void infer_dialect(Inference *inference, const Transcript *transcript, const char *host_name,
                   gboolean has_ended)
{
    g_auto(Segments) segments;
    segments_find(&segments, transcript);
    *inference = (Inference){.is_binary = segments.is_binary};
    if (segments.is_binary)
        return;
    g_autoptr(GPtrArray) after_move = g_ptr_array_new();
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(MatchSpan));
    Learner learner = {inference,
                       &segments,
                       segments.messages->len,
                       host_name,
                       .after_move = after_move,
                       .matches = matches,
                       .changes.terminator = segments.terminator,
                       .has_ended = has_ended};
    guint first_move =
        MIN(find(&learner, 0, SIDE_CLIENT, TRUE), find(&learner, 0, SIDE_HOST, TRUE));
    learn_names(&learner, first_move);
    learn_matches(&learner, first_move);
    g_autoptr(Dialect) plain = dialect_built_in("digits1");
    inference->dialect = dialect_changed(plain, &learner.changes, NULL);
    dialect_changes_clear(&learner.changes);
    g_free(learner.name);
}

void inference_clear(Inference *inference)
{
    g_clear_pointer(&inference->dialect, dialect_unref);
}
