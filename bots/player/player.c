#include "bots/player/player_private.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

static gboolean check_command(const BotProtocol *protocol, const char *command,
                              const GameRules *rules, GError **error)
{
    if (!command[strspn(command, " \t\r\n")])
        return fail(error, "%s needs a command, as in %s./mybot", protocol->prefix,
                    protocol->prefix);
    return !rules || !protocol->check_game || protocol->check_game(rules, error);
}

gboolean player_check_strategy(const char *strategy, const GameRules *rules, GError **error)
{
    const char *command = NULL;
    const BotProtocol *protocol = bot_protocol_find(strategy, &command);
    if (protocol)
        return check_command(protocol, command, rules, error);

    Strategy parsed;
    if (g_ascii_strncasecmp(strategy, "mcts:", strlen("mcts:")) == 0)
        return strategy_parse(strategy, &parsed, error);
    g_autofree char *quoted = text_quote(strategy, -1);
    if (strpbrk(strategy, "/. ") && !strchr(strategy, ':'))
        return fail(error,
                    "%s is not a strategy: put exec: or codingame: before a command, or gomocup: "
                    "before a Gomoku engine",
                    quoted);
    return strategy_parse(strategy, &parsed, NULL) ||
           fail(error,
                "%s is not a strategy: choose random, easy, medium, best, mcts:SIMULATIONS, "
                "exec:COMMAND, "
                "codingame:COMMAND or gomocup:COMMAND",
                quoted);
}

gboolean player_takes_openings(const char *strategy)
{
    const char *command = NULL;
    const BotProtocol *protocol = bot_protocol_find(strategy, &command);
    return !protocol || !protocol->plays_one_match;
}

gboolean player_is_command(const char *strategy)
{
    const char *command = NULL;
    return bot_protocol_find(strategy, &command) != NULL;
}

static gboolean on_wakeup(void *data)
{
    BotPlayer *player = data;
    player->wakeup_id = 0;
    player->kind->woken(player);
    return G_SOURCE_REMOVE;
}

/* Not one of the reactor's timers: two instant players would then keep one turn of it going for
 * ever, and no signal would be heard. */
void player_wake(BotPlayer *player)
{
    if (!player->wakeup_id)
        player->wakeup_id = g_idle_add_full(G_PRIORITY_DEFAULT, on_wakeup, player, NULL);
}

BotPlayer *player_new(Reactor *reactor, const PlayerSettings *settings, PlayerFunc answered,
                      void *data, GError **error)
{
    if (!player_check_strategy(settings->strategy, settings->rules, error))
        return NULL;
    const char *command = NULL;
    const BotProtocol *protocol = bot_protocol_find(settings->strategy, &command);
    Strategy strategy;
    BotPlayer *player = NULL;
    if (protocol)
        player = program_player_new(reactor, settings, protocol, command, error);
    else if (strategy_parse(settings->strategy, &strategy, error))
        player = search_player_new(settings->searches, strategy);
    if (!player)
        return NULL;
    player->turn_time_ms = settings->turn_time_ms;
    player->answered = answered;
    player->data = data;
    return player;
}

gboolean player_confirm_start(BotPlayer *player, GError **error)
{
    return !player->kind->confirm_start || player->kind->confirm_start(player, error);
}

const char *player_start_problem(const BotPlayer *player)
{
    return player->start_problem;
}

void player_free(BotPlayer *player)
{
    g_clear_handle_id(&player->wakeup_id, g_source_remove);
    player->kind->free(player);
}

void player_begin(BotPlayer *player, const Match *match, Seat seat, guint64 seed)
{
    player->kind->begin(player, match, seat, seed);
}

void player_think(BotPlayer *player, const Match *match, gint64 deadline_ms)
{
    player->kind->think(player, match, deadline_ms);
}

void player_end(BotPlayer *player, const Match *match)
{
    player->kind->end(player, match);
    g_clear_handle_id(&player->wakeup_id, g_source_remove);
}

char *player_stderr_tail(BotPlayer *player)
{
    return player->log ? stderr_log_tail(player->log) : g_strdup("");
}

void player_note(BotPlayer *player, const char *text)
{
    if (player->log)
        stderr_log_note(player->log, text);
}
