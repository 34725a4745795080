#include "bots/player/programs.h"

#include "base/error.h"

struct Programs {
    ProgramOptions options;
};

Programs *programs_new(const ProgramOptions *options, GError **error)
{
    if (options->sandbox) {
        fail(error, "the sandbox is not available");
        return NULL;
    }
    return g_memdup2(options, sizeof *options);
}

void programs_free(Programs *programs)
{
    g_free(programs);
}

ProgramOptions programs_options(const Programs *programs)
{
    return programs ? programs->options : PROGRAM_OPTIONS_DEFAULT;
}
