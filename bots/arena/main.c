/* noughts-arena: plays bots against each other, and reports which is stronger. */
#include "base/log.h"
#include "bots/arena/arena.h"
#include "bots/arena/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static gboolean print_results(const ArenaOptions *options, const Scores *scores)
{
    g_autofree char *text = options->json ? report_json(scores) : report_text(scores);
    return fputs(text, stdout) >= 0 && fflush(stdout) == 0;
}

static int run(ArenaOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Arena) arena = arena_open(options, &error);
    if (!arena)
        return cli_failure(&arena_program, "%s", error->message);
    arena_play(arena, &error);
    const Scores *scores = arena_scores(arena);
    if (!print_results(options, scores))
        return cli_failure(&arena_program, "cannot print the results: %s", g_strerror(errno));
    if (error)
        return cli_failure(&arena_program, "%s", error->message);
    if (!scores_are_final(scores))
        return cli_failure(&arena_program, "stopped early; %s",
                           options->state_dir ? "run the same command to resume"
                                              : "with --state-dir, a run can be resumed");
    if (options->stays) {
        fputs("still serving HTTP; Ctrl-C ends that\n", stderr);
        arena_stay(arena);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    g_auto(ArenaOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_read(&options, argc, argv, &error))
        return cli_usage_error(&arena_program, "%s", error->message);
    log_show_only(LOG_KIND_WARNING);
    return run(&options);
}
