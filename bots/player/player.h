/* Any STRATEGY as a source of moves: a level, mcts:N, or a command with its prefix. A player
 * plays one match at a time. Each long search has a thread and each command a process, so
 * many players think at once. Calls are for the reactor's thread.
 *
 *     player_begin(), player_think() on each of its turns, player_end(), and so on.
 *
 * Every call brings the match as it stands, and the player catches up on the moves it has not
 * seen, so a match may begin after an opening. */
#pragma once

#include "ai/search_pool.h"
#include "bots/player/programs.h"
#include "bots/player/stderr_log.h"
#include "model/match.h"
#include "net/reactor.h"

typedef struct BotPlayer BotPlayer;

typedef struct {
    const char *strategy;
    SearchPool *searches;    /* Runs the searches of a level or mcts:N. Must outlive the player. */
    const GameRules *rules;  /* Of all its matches; NULL if the host chooses. */
    const char *name;        /* For the name of its log file. */
    const char *log_dir;     /* Keeps a command's standard error, as NAME.log; or NULL. */
    const LogSink *log_sink; /* If not NULL, it takes the place of that file. */
    /* For one move. With 0, a codingame: bot has 1000 ms and then 100 ms, `best` takes what the
     * house would, and an exec: bot has what player_think() allows. A command gets a margin on top
     * of this, and more for starting up. */
    gint64 turn_time_ms;
    /* Has the sandbox, memory, start time and margin. Must outlive the player. With NULL, a command
     * runs with the defaults, in no sandbox. */
    Programs *programs;
    const char *directory; /* A command's working directory; NULL for ours. */
    /* Nobody else judges the deadline of player_think(), so a command forfeits when that, any start
     * time and the margin have passed. */
    gboolean enforces_deadline;
} PlayerSettings;

/* A legal move, or a forfeit. */
typedef struct {
    Move move;          /* MOVE_NONE in a forfeit. */
    Reason forfeit;     /* REASON_NONE, or TIMEOUT, ILLEGAL_MOVE or CRASHED. */
    const char *detail; /* Of a forfeit: one printable line with the cause and any exit status. */
    const char *stderr_tail; /* Of a forfeit: printable lines, each ending in LF; may be empty. */
    gint64 overrun_ms;       /* How far into the margin the move came; else 0. */
    gint64 time_ms;          /* How long the move took. */
    gint64 charged_ms;       /* That without a new process's start time: what a clock loses. */
    /* What a command wrote after its move, or NULL: one line of UTF-8 with no control characters,
     * of LIMIT_BOT_COMMENT_BYTES at most. */
    const char *comment;
} PlayerAnswer;

/* Called by the main loop, once for each player_think() that no player_end() cut short. It may make
 * any call, player_free() included, after which the answer's texts are gone. */
typedef void (*PlayerFunc)(void *data, const PlayerAnswer *answer);

/* Whether this is a STRATEGY that can play the game, which may be NULL for any. Starts nothing; a
 * failure is a usage error. */
gboolean player_check_strategy(const char *strategy, const GameRules *rules, GError **error);
/* FALSE for codingame: bots, which know only the empty board. */
gboolean player_takes_openings(const char *strategy);
/* Whether it is an outside program of any kind. */
gboolean player_is_command(const char *strategy);

/* Starts a command at once, and fails if it cannot. A submission may have to be compiled first,
 * which blocks; one that cannot start is no failure, but forfeits each match at once. Copies the
 * settings. The reactor must run on the global default main context. */
BotPlayer *player_new(Reactor *reactor, const PlayerSettings *settings, PlayerFunc answered,
                      void *data, GError **error);

/* Before any match: fails if a shell or an interpreter started but found nothing to run. Blocks
 * until the command has come to rest, for a few seconds at most, so make all the players first. */
gboolean player_confirm_start(BotPlayer *player, GError **error);
/* After that: one printable line on why a submission cannot start, or NULL. Its log has more. */
const char *player_start_problem(const BotPlayer *player);

/* Returns once its search, or its process and all that process's descendants, are gone. They also
 * go if this program dies in any other way. */
void player_free(BotPlayer *player);

/* With the same seed and the same moves, a strategy of fixed effort plays the same match, whatever
 * it played before. */
void player_begin(BotPlayer *player, const Match *match, Seat seat, guint64 seed);

/* It is this player's turn. `deadline_ms` is the time left on a clock that someone else keeps, or 0
 * for none; a search takes a safe share of it. */
void player_think(BotPlayer *player, const Match *match, gint64 deadline_ms);

/* The match has its reason and winner. Stops any thinking. */
void player_end(BotPlayer *player, const Match *match);

/* As in a PlayerAnswer, for a match that was lost on someone else's clock. Before player_end(). */
char *player_stderr_tail(BotPlayer *player);
/* Tells a command's log why it lost such a match. */
void player_note(BotPlayer *player, const char *text);
