/* The requests that create, start and cancel a tournament. Each is answered once it is on disk. */
#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "core/director.h"
#include "daemon/control_request.h"
#include "games/registry.h"
#include "store/tournaments.h"

enum {
    WORD_NAME,
    WORD_GAME,
    WORD_FORMAT,
    WORD_ROUNDS,
    WORD_MATCHES,
    WORD_CLOCK_BASE,
    WORD_CLOCK_INCREMENT,
    WORD_NO_SHOW,
    WORD_PACE,
    N_WORDS,
};

static gboolean read_terms(char **words, TournamentTerms *terms, GError **error)
{
    if (g_strv_length(words) != N_WORDS || !(terms->game = games_find(words[WORD_GAME])))
        return fail(error,
                    "noughtsd " PACKAGE_VERSION " does not know that game or those settings");
    guint64 n_rounds = 0;
    g_strlcpy(terms->name, words[WORD_NAME], sizeof terms->name);
    gboolean is_read =
        tournament_name_check(words[WORD_NAME], error) &&
        tournament_format_parse(words[WORD_FORMAT], &terms->rules.format, error) &&
        text_to_number(words[WORD_ROUNDS], 0, LIMIT_SWISS_ROUNDS, &n_rounds, error) &&
        text_to_number(words[WORD_MATCHES], 1, G_MAXINT, &terms->rules.matches, error) &&
        duration_parse(words[WORD_CLOCK_BASE], &terms->clock.base_ms, error) &&
        duration_parse(words[WORD_CLOCK_INCREMENT], &terms->clock.increment_ms, error) &&
        duration_parse(words[WORD_NO_SHOW], &terms->no_show_ms, error) &&
        duration_parse(words[WORD_PACE], &terms->pace_ms, error);
    terms->rules.n_rounds = (guint)n_rounds;
    return is_read;
}

static void on_written(void *data, const GError *cause)
{
    ControlRequest *request = data;
    g_autoptr(GError) error = NULL;
    if (cause)
        fail(&error, "the change was made, but is not saved yet: %s; noughtsd goes on trying",
             cause->message);
    control_request_finish(request, error);
}

static gboolean answer_when_written(ControlRequest *request)
{
    request->is_saving = TRUE;
    store_when_written(server_store(request->control->server), on_written, request);
    return TRUE;
}

gboolean control_create_tournament(ControlRequest *request, char **arguments, GError **error)
{
    Hub *hub = server_hub(request->control->server);
    TournamentTerms terms = {0};
    if (!hub_is_healthy(hub))
        return fail(error, "the server cannot write to its database just now; see its log");
    return read_terms(arguments, &terms, error) && hub_create_tournament(hub, &terms, error) &&
           answer_when_written(request);
}

gboolean control_start_tournament(ControlRequest *request, char **arguments, GError **error)
{
    return hub_start_tournament(server_hub(request->control->server), arguments[0], error) &&
           answer_when_written(request);
}

gboolean control_cancel_tournament(ControlRequest *request, char **arguments, GError **error)
{
    return hub_cancel_tournament(server_hub(request->control->server), arguments[0], error) &&
           answer_when_written(request);
}
