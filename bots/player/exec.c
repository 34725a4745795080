/* exec: bots and submissions, which read the lines of our own protocol. */
#include "bots/player/bot_protocol.h"

#include "base/text.h"
#include "bots/player/submissions.h"
#include "proto/event_line.h"

#include <string.h>

#define SPACES " \t"

static void write_event(GString *out, const PeerEvent *event, const ProtocolContext *context)
{
    g_auto(LineWriter) line;
    line_begin_event(&line, event);
    line_end(&line);
    g_string_append_len(out, line.bytes, (gssize)line.length);
}

/* Moves the text on past the word. */
static char *take_word(const char **text)
{
    const char *start = *text + strspn(*text, SPACES);
    size_t length = strcspn(start, SPACES);
    *text = start + length;
    return g_ascii_strdown(start, (gssize)length);
}

/* Takes the match= and ply= fields at the start of the text. */
static gboolean take_target(const char **text, const Match *match)
{
    for (const char *next = *text;; *text = next) {
        g_autofree char *word = take_word(&next);
        gboolean is_match = g_str_has_prefix(word, "match=");
        if (!is_match && !g_str_has_prefix(word, "ply="))
            return TRUE;
        guint64 expected = is_match ? match->id : (guint64)match->board.n_moves;
        guint64 number = 0;
        if (!text_to_number(strchr(word, '=') + 1, expected, expected, &number, NULL))
            return FALSE;
    }
}

static const char *read_answer(const char *text, const Match *match, Move *move, const char **rest)
{
    g_autofree char *first = take_word(&text);
    g_autofree char *second = strcmp(first, "move") == 0 ? take_word(&text) : NULL;
    *move = game_find_move(match->board.rules, second ?: first);
    if (*move == MOVE_NONE)
        return "that is not a move; answer with one of the moves after legal=, and print anything "
               "else to standard error";
    /* After a bare move, "ply=6" is a comment on the depth of a search. */
    if (second && !take_target(&text, match))
        return "that is not the current match and ply";
    *rest = text;
    return board_refusal(&match->board, *move);
}

const BotProtocol exec_protocol = {
    .prefix = "exec:",
    .write_event = write_event,
    .read_answer = read_answer,
};

const BotProtocol folder_protocol = {
    .prefix = FOLDER_PREFIX,
    .is_folder = TRUE,
    .needs_terminal = TRUE,
    .write_event = write_event,
    .read_answer = read_answer,
};
