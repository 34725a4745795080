#include "proto/lab/silence.h"

#include <string.h>

#define IF_FROZEN "if you have clicked and your program is frozen, "
#define IF_CLOSED "unless you closed your program yourself, "

/* The words for a client that is still there, and for one that has closed, if they differ. */
typedef struct {
    const char *waiting;
    const char *closed;
    const char *setting;
} SilenceWords;

#define GREETING_CURE                                                                              \
    "waiting for a greeting from the host. The host sends nothing until it has your name, so "     \
    "send the name before your first recv()"
#define FIRST_MOVE_CURE                                                                            \
    "the host sends its name, once, and then waits for your move: call recv() once for that "      \
    "name, accept any name, and then move first"
#define FIRST_REPLY_CURE                                                                           \
    "either it took the host's name for a move, or it cannot read the host's move. Call recv() "   \
    "once for the host's name before you play, and read a move in the form that was last sent"
#define GAME_OVER_CURE                                                                             \
    "it is either waiting for a message such as \"Game Over\", which the host does not send, or "  \
    "it missed that its own move ended the match. After your own move, test for a win and for a "  \
    "full board, and if the match is over, send your answer without calling recv()"
#define MISSED_END_CURE                                                                            \
    "it missed that the match is over. Test all eight lines and for a full board after every "     \
    "move, the host's too, and then send your answer without calling recv()"
#define ECHO_CURE                                                                                  \
    "it is either waiting for the host to echo (send back) its \"Play Again\", or for the host "   \
    "to move first. The host does neither: clear the board and send your move, without calling "   \
    "recv()"

static const SilenceWords words[N_SILENCE_KINDS] = {
    [SILENCE_GREETING] = {.waiting = "if you are not just slow to type your name, your program "
                                     "is " GREETING_CURE,
                          "if your program was frozen, it was " GREETING_CURE,
                          "a dialect file with a \"greeting\" (for noughtsd, on a --lab port)"},
    [SILENCE_LINE_END] = {.waiting = ADVICE_LINE_END},
    [SILENCE_HALF_MESSAGE] = {.waiting =
                                  "that is only the start of a message: send the rest, spelled as "
                                  "expected",
                              NULL,
                              "a --dialect that spells it as your program does"},
    [SILENCE_WRAPPED_NAME] =
        {.waiting = "if your program will not move, it probably wants the host's name "
                    "wrapped in the same extra text as its own. Send the name alone, "
                    "and take the host's whole reply as its name",
         NULL,
         "a dialect file whose \"name\" and \"reply\" have that text, as in "
         "\"username,{name}\" and \"username,{host}\""},
    [SILENCE_GLUED_MOVE] =
        {.waiting = "if you have clicked and the digit that ends your name was the move, "
                    "its first move ran into its name, because it did not wait for the "
                    "reply. Whatever your name is, " FIRST_MOVE_CURE},
    [SILENCE_FIRST_MOVE] =
        {.waiting = "if your program will not let you move, it is waiting for something "
                    "more, or for another name; " FIRST_MOVE_CURE,
         IF_CLOSED "it took the host's name for a move, or wanted another name "
                   "or message; " FIRST_MOVE_CURE,
         "--host-name, or a dialect file with the \"reply\" that it wants, or with \"first\": "
         "\"host\" if it waits for the host's move"},
    [SILENCE_FIRST_REPLY] = {.waiting =
                                 "if your program does not show the host's move, " FIRST_REPLY_CURE,
                             IF_CLOSED FIRST_REPLY_CURE,
                             "a dialect file with \"reply\": [] (no name is sent), or with the "
                             "\"host_cells\" that it can read"},
    [SILENCE_GAME_OVER] =
        {.waiting = "if your program does not ask whether to play again, " GAME_OVER_CURE,
         "if your program crashed, its error message names the line. If it "
         "froze, " GAME_OVER_CURE,
         "a dialect file with \"after_last_move\": [\"Game Over\"]"},
    [SILENCE_MISSED_END] =
        {.waiting = "if your program does not ask whether to play again, " MISSED_END_CURE,
         "if your program crashed, its error message names the line. If it "
         "froze, " MISSED_END_CURE},
    [SILENCE_ECHO] = {.waiting = "if your program will not let you move, " ECHO_CURE,
                      "if your program crashed, its error message names the line. If it "
                      "froze, " ECHO_CURE,
                      "a dialect file with \"again_reply\": [\"Play Again\"]"},
    [SILENCE_FIXED_MESSAGE] = {.waiting = "send that message too",
                               NULL,
                               "a dialect file that does not ask for it"},
    [SILENCE_MID_MATCH] = {.waiting = IF_FROZEN
                           "check that it calls send() once for each of your moves, and "
                           "recv() once for each of the host's",
                           IF_CLOSED "it crashed or froze after the message that was last sent; "
                                     "if it crashed, its error message names the line"},
};

static gboolean has_phrase(const Script *script, Phrase phrase)
{
    return dialect_phrases(script->dialect, phrase)[0] != NULL;
}

/* A client does not wait for a message that it was sent, or that it has done without before. */
static gboolean may_await(const Silence *silence, SilenceKind kind, Phrase phrase)
{
    return !has_phrase(silence->script, phrase) && !(silence->answered_kinds & SILENCE_BIT(kind));
}

static gboolean is_wrapped(const char *name)
{
    return strpbrk(name, ",:;=|{[<") || g_ascii_strncasecmp(name, "name ", strlen("name ")) == 0 ||
           g_ascii_strncasecmp(name, "username ", strlen("username ")) == 0;
}

static SilenceKind kind_before_first_move(const Script *script)
{
    const char *name = script->names[SIDE_CLIENT] ?: "";
    size_t length = strlen(name);
    if (is_wrapped(name))
        return SILENCE_WRAPPED_NAME;
    gboolean may_be_glued = length > 1 && g_ascii_isdigit(name[length - 1]) &&
                            !*script->dialect->terminator &&
                            g_ascii_strncasecmp(name, "player", length - 1) != 0 &&
                            g_ascii_strncasecmp(name, "player ", length - 1) != 0;
    return may_be_glued ? SILENCE_GLUED_MOVE : SILENCE_FIRST_MOVE;
}

static SilenceKind kind_for_move(const Silence *silence)
{
    const Script *script = silence->script;
    int n_moves = script->board.n_moves;
    if (silence->n_finished > 0)
        return n_moves == 0 && may_await(silence, SILENCE_ECHO, PHRASE_AGAIN_REPLY)
                   ? SILENCE_ECHO
                   : SILENCE_MID_MATCH;
    if (n_moves == 0)
        return kind_before_first_move(script);
    return n_moves <= 2 ? SILENCE_FIRST_REPLY : SILENCE_MID_MATCH;
}

SilenceKind silence_kind(const Silence *silence)
{
    const Script *script = silence->script;
    if (silence->n_pending > 0)
        return script->stage > STAGE_NAME && strchr(script->dialect->terminator, '\n')
                   ? SILENCE_LINE_END
                   : SILENCE_HALF_MESSAGE;
    if (script->stage == STAGE_NAME)
        return SILENCE_GREETING;
    if (script->stage == STAGE_MOVE)
        return kind_for_move(silence);
    if (script->stage != STAGE_ANSWER)
        return SILENCE_FIXED_MESSAGE;
    gboolean moved_last =
        seat_at_ply(script->board.n_moves - 1) == script_seat(script, SIDE_CLIENT);
    return moved_last && may_await(silence, SILENCE_GAME_OVER, PHRASE_AFTER_LAST_MOVE)
               ? SILENCE_GAME_OVER
               : SILENCE_MISSED_END;
}

Advice silence_greeting_advice(void)
{
    return (Advice){words[SILENCE_GREETING].waiting, words[SILENCE_GREETING].setting};
}

Advice silence_advice(const Silence *silence)
{
    const Script *script = silence->script;
    SilenceKind kind = silence_kind(silence);
    if (kind == SILENCE_GREETING && has_phrase(script, PHRASE_GREETING))
        return (Advice){"if you are not just slow to type your name, your program is waiting for "
                        "another greeting than the one that was sent. Send the name once you have "
                        "read it",
                        "a dialect file with the whole \"greeting\" that it waits for"};
    if (kind == SILENCE_FIRST_REPLY && !has_phrase(script, PHRASE_REPLY))
        return (Advice){"if your program does not show the host's move, it cannot read it. Read a "
                        "move in the form that was last sent",
                        "a dialect file with the \"host_cells\" that it can read"};
    if (kind == SILENCE_MID_MATCH && advice_has_mixed_line(&script->board))
        return (Advice){"if your program says that the match is over, " ADVICE_MIXED_LINE
                        ". If it crashed, its error message names the line",
                        ADVICE_HOST_NAME};
    const SilenceWords *found = &words[kind];
    return (Advice){silence->has_closed && found->closed ? found->closed : found->waiting,
                    found->setting};
}
