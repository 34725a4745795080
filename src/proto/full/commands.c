/* What a client may say at the full level, and the hub's call for each. */
#include "proto/full/full.h"

#include "base/text.h"
#include "core/director.h"
#include "games/registry.h"

#include <string.h>

#define MOST_FIELDS 4

typedef struct {
    const char *name;
    const char *usage; /* What follows the name. */
    const char *help;
    int min_arguments;
    int max_arguments;
    const char *fields[MOST_FIELDS + 1];
    gboolean works_unnamed;
    gboolean may_interrupt; /* It need not wait for a house that is slow to move. */
    gboolean (*run)(FullSession *full, const Line *line, GError **error);
    void (*answer)(FullSession *full); /* In place of `run`, for a question that cannot fail. */
} FullCommand;

static gboolean bad_field(GError **error, const char *key, const GError *cause)
{
    return refuse(error, REFUSAL_BAD_ARGUMENT, "%s: %s", key, cause->message);
}

static gboolean run_hello(FullSession *full, const Line *line, GError **error)
{
    if (full->peer)
        return refuse(error, REFUSAL_BUSY, "you are already %s", peer_name(full->peer));
    if (line->n_arguments != 1)
        return refuse(error, REFUSAL_BAD_NAME, "say hello NAME, with a name of letters and digits");
    const char *comments = line_field(line, "comments");
    gboolean is_off = comments && g_ascii_strcasecmp(comments, "off") == 0;
    if (comments && !is_off && g_ascii_strcasecmp(comments, "on") != 0)
        return refuse(error, REFUSAL_BAD_ARGUMENT, "comments: choose on or off");

    Session *session = full->session;
    if (lab_codes_is_attempt(session_settings(session)->lab_codes, line->arguments[0]) &&
        !hub_name_is_registered(session_hub(session), line->arguments[0]))
        return refuse(error, REFUSAL_BAD_NAME,
                      "that looks like a lab code, which only a lab client sends, and without "
                      "hello; here, say hello NAME token=TOKEN");
    PeerIdentity identity = {
        .name = line->arguments[0],
        .token = line_field(line, "token"),
        .resume = line_field(line, "resume"),
        .is_host = session_settings(session)->kind == SESSION_HOST_SEAT,
    };
    full->peer = session_join(session, &identity, full_on_event, full, error);
    if (!full->peer)
        return FALSE;
    full->wants_comments = !is_off;
    session_set_peer(session, full->peer);
    peer_welcome(full->peer, &identity);
    return TRUE;
}

static gboolean read_seek(const Line *line, Seek *seek, GError **error)
{
    if (line->n_arguments > 0 && !(seek->rules = games_find(line->arguments[0]))) {
        g_autofree char *quoted = text_quote(line->arguments[0], -1);
        return refuse(error, REFUSAL_UNKNOWN_GAME,
                      "there is no game %s; the games are %s; an opponent is written vs=WHO",
                      quoted, games_choices());
    }
    g_autoptr(GError) cause = NULL;
    const char *vs = line_field(line, "vs");
    if (vs && !opponent_parse(vs, &seek->opponent, &cause))
        return bad_field(error, "vs", cause);
    const char *seat = line_field(line, "seat");
    if (seat && (!seat_from_name(seat, &seek->seat) || seek->seat == SEAT_NONE))
        return refuse(error, REFUSAL_BAD_ARGUMENT, "seat: choose first or second");
    const char *clock = line_field(line, "clock");
    if (clock && !time_control_parse(clock, &seek->clock, &cause))
        return bad_field(error, "clock", cause);
    const char *invite = line_field(line, "invite");
    if (invite && !name_is_well_formed(invite))
        return refuse(error, REFUSAL_BAD_ARGUMENT, "invite: a code is 1 to %d letters and digits",
                      LIMIT_NAME_BYTES);
    g_strlcpy(seek->invite, invite ?: "", sizeof seek->invite);
    return TRUE;
}

static gboolean run_play(FullSession *full, const Line *line, GError **error)
{
    Seek seek = {.rules = session_settings(full->session)->default_game, .seat = SEAT_NONE};
    return read_seek(line, &seek, error) && peer_play(full->peer, &seek, error);
}

static gboolean read_target(const Line *line, MoveTarget *target, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *target = TARGET_CURRENT;
    const char *match = line_field(line, "match");
    if (match && !text_to_number(match, 0, G_MAXINT64, &target->match_id, &cause))
        return bad_field(error, "match", cause);
    if (match && target->match_id == 0)
        return refuse(error, REFUSAL_STALE_MOVE, "there is no match 0");
    const char *ply = line_field(line, "ply");
    guint64 number = 0;
    if (ply && !text_to_number(ply, 0, G_MAXINT, &number, &cause))
        return bad_field(error, "ply", cause);
    if (ply)
        target->ply = (int)number;
    return TRUE;
}

static gboolean run_move(FullSession *full, const Line *line, GError **error)
{
    MoveTarget target;
    if (!read_target(line, &target, error) ||
        !peer_move(full->peer, line->arguments[0], target, error))
        return FALSE;
    if (full->wants_comments)
        full_hint_opponents_turn(full);
    return TRUE;
}

static gboolean run_again(FullSession *full, const Line *line, GError **error)
{
    if (!peer_again(full->peer, error))
        return FALSE;
    if (peer_state(full->peer) == PEER_IDLE)
        full_hint(full, "Waiting for your opponent to agree; cancel takes the offer back.");
    return TRUE;
}

static gboolean run_accept(FullSession *full, const Line *line, GError **error)
{
    return peer_accept(full->peer, line->arguments[0], error);
}

static gboolean run_decline(FullSession *full, const Line *line, GError **error)
{
    if (!peer_decline(full->peer, line->arguments[0], error))
        return FALSE;
    full_hint(full, "You turned the challenge down.");
    return TRUE;
}

static gboolean run_resign(FullSession *full, const Line *line, GError **error)
{
    MoveTarget target;
    return read_target(line, &target, error) && peer_resign(full->peer, target, error);
}

static gboolean run_cancel(FullSession *full, const Line *line, GError **error)
{
    return peer_cancel(full->peer, error);
}

static gboolean run_watch(FullSession *full, const Line *line, GError **error)
{
    g_autoptr(GError) cause = NULL;
    guint64 id = 0;
    gboolean wants_all =
        line->n_arguments > 0 && g_ascii_strcasecmp(line->arguments[0], "all") == 0;
    if (line->n_arguments > 0 && !wants_all &&
        !text_to_number(line->arguments[0], 1, G_MAXINT64, &id, &cause))
        return bad_field(error, "the match", cause);
    if (id == 0 && peer_state(full->peer) == PEER_IDLE)
        full_hint(full, "Following one live match after another; unwatch stops.");
    /* A person, who reads the comments, needs no rules to follow a match. */
    return peer_watch(full->peer, id, wants_all || full->wants_comments, error);
}

static gboolean run_unwatch(FullSession *full, const Line *line, GError **error)
{
    if (!peer_unwatch(full->peer, error))
        return FALSE;
    full_hint(full, "You are no longer watching.");
    return TRUE;
}

static gboolean run_join(FullSession *full, const Line *line, GError **error)
{
    return peer_join_tournament(full->peer, line->arguments[0], error);
}

static gboolean run_withdraw(FullSession *full, const Line *line, GError **error)
{
    return peer_withdraw(full->peer, error);
}

static void send_pong(FullSession *full)
{
    full_send_word(full, "pong");
}

/* The goodbye is sent once any result has been announced. */
static gboolean run_quit(FullSession *full, const Line *line, GError **error)
{
    full->is_quitting = TRUE;
    if (full->peer)
        peer_give_up(full->peer);
    return TRUE;
}

static const FullCommand commands[] = {
    {.name = "hello",
     .usage = "NAME [token=T] [resume=R] [comments=off]",
     .help = "say who you are",
     .max_arguments = LINE_MAX_ITEMS,
     .fields = {"token", "resume", "comments"},
     .works_unnamed = TRUE,
     .run = run_hello},
    {.name = "play",
     .usage = "[GAME] [vs=WHO] [seat=first|second] [clock=1m+2s] [invite=CODE]",
     .help = "start a match",
     .max_arguments = 1,
     .fields = {"vs", "seat", "clock", "invite"},
     .run = run_play},
    {.name = "move",
     .usage = "M [match=ID] [ply=N]",
     .help = "make a move; M alone does too",
     .min_arguments = 1,
     .max_arguments = 1,
     .fields = {"match", "ply"},
     .run = run_move},
    {.name = "again", .help = "play the same opponent again", .run = run_again},
    {.name = "accept",
     .usage = "NAME",
     .help = "take a challenge",
     .min_arguments = 1,
     .max_arguments = 1,
     .run = run_accept},
    {.name = "decline",
     .usage = "NAME",
     .help = "turn a challenge down",
     .min_arguments = 1,
     .max_arguments = 1,
     .run = run_decline},
    {.name = "resign",
     .usage = "[match=ID]",
     .help = "give up this match",
     .fields = {"match"},
     .may_interrupt = TRUE,
     .run = run_resign},
    {.name = "cancel", .help = "stop waiting for an opponent", .run = run_cancel},
    {.name = "watch",
     .usage = "[ID|all]",
     .help = "follow one match, or one after another",
     .max_arguments = 1,
     .run = run_watch},
    {.name = "unwatch", .help = "stop watching", .run = run_unwatch},
    {.name = "join",
     .usage = "TOURNAMENT",
     .help = "enter a tournament, or come back to it",
     .min_arguments = 1,
     .max_arguments = 1,
     .run = run_join},
    {.name = "withdraw", .help = "leave the tournament for good", .run = run_withdraw},
    {.name = "board", .help = "show the board", .answer = full_show_board},
    {.name = "who",
     .help = "list players and live matches",
     .may_interrupt = TRUE,
     .answer = full_show_who},
    {.name = "stats", .help = "show your score against this opponent", .answer = full_send_stats},
    {.name = "ping",
     .help = "check the connection",
     .works_unnamed = TRUE,
     .may_interrupt = TRUE,
     .answer = send_pong},
    {.name = "help",
     .help = "show this list",
     .max_arguments = 1,
     .works_unnamed = TRUE,
     .may_interrupt = TRUE,
     .answer = full_show_help},
    {.name = "quit",
     .help = "resign any match and leave",
     .works_unnamed = TRUE,
     .may_interrupt = TRUE,
     .run = run_quit},
};

void full_list_commands(FullSession *full)
{
    const int width = 28;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *form = g_strjoin(" ", commands[i].name, commands[i].usage, NULL);
        gboolean fits = (int)strlen(form) < width;
        if (!fits)
            full_comment(full, "  %s", form);
        full_comment(full, "  %-*s%s", width, fits ? form : "", commands[i].help);
    }
}

static gboolean is_phrase(const Line *line, const char *word, const char *argument)
{
    return line->n_arguments == 1 && strcmp(line->word, word) == 0 &&
           g_ascii_strcasecmp(line->arguments[0], argument) == 0;
}

/* No command has a digit in it, and every move does. */
static gboolean looks_like_move(const char *word)
{
    return word[0] && (g_ascii_isdigit(word[0]) || g_ascii_isdigit(word[1]));
}

/* Rewrites the lab's two phrases and a bare move as the commands that they stand for. */
static void expand_shorthand(Line *line)
{
    if (line->n_arguments == 0 && looks_like_move(line->word)) {
        line->arguments[line->n_arguments++] = line->word;
        line->word = "move";
    } else if (is_phrase(line, "play", "again")) {
        line->n_arguments = 0;
        line->word = "again";
    } else if (is_phrase(line, "fun", "times")) {
        line->n_arguments = 0;
        line->word = "quit";
    }
}

static gboolean check_form(const FullCommand *command, const Line *line, GError **error)
{
    const char *usage = command->usage ? command->usage : "alone";
    if (line->n_arguments < command->min_arguments || line->n_arguments > command->max_arguments)
        return refuse(error, REFUSAL_BAD_ARGUMENT, "write: %s %s", command->name, usage);
    for (int i = 0; i < line->n_fields; i++) {
        const LineField *field = &line->fields[i];
        const char *const *known = command->fields;
        while (*known && g_ascii_strcasecmp(*known, field->key) != 0)
            known++;
        if (*known && line_field(line, *known) == field->value)
            continue;
        g_autofree char *quoted = text_quote(field->key, -1);
        return refuse(error, REFUSAL_BAD_ARGUMENT, "the field %s is %s; write: %s %s", quoted,
                      *known ? "repeated" : "unknown", command->name, usage);
    }
    return TRUE;
}

static const FullCommand *find_command(Line *line)
{
    expand_shorthand(line);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(line->word, commands[i].name) == 0)
            return &commands[i];
    }
    return NULL;
}

gboolean full_may_interrupt(Line *line)
{
    const FullCommand *command = find_command(line);
    /* A line that is no command does not depend on the move either. */
    return !command || command->may_interrupt;
}

gboolean full_run_command(FullSession *full, Line *line, GError **error)
{
    const FullCommand *command = find_command(line);
    if (command) {
        if (!full->peer && !command->works_unnamed)
            return refuse(error, REFUSAL_BAD_NAME, "say hello NAME first");
        if (!check_form(command, line, error))
            return FALSE;
        if (command->answer)
            command->answer(full);
        return !command->run || command->run(full, line, error);
    }
    if (looks_like_move(line->word))
        return refuse(error, REFUSAL_UNKNOWN_COMMAND, "a move is one word; help shows each game's");
    /* Cut at any "=", so that a stray token=T is not echoed. */
    g_autofree char *quoted = text_quote(line->word, (gssize)strcspn(line->word, "="));
    return refuse(error, REFUSAL_UNKNOWN_COMMAND, "%s is not a command; help lists them", quoted);
}
