/* What all the outside programs of one run share: their options, the sandbox, and the compiled
 * submissions, so that each is compiled once. */
#pragma once

#include "bots/player/program_options.h"

typedef struct Programs Programs;

/* Copies the options. Fails, with the cause and the cure, if they ask for a sandbox and there is
 * none to be had. */
Programs *programs_new(const ProgramOptions *options, GError **error);
void programs_free(Programs *programs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Programs, programs_free)

/* The defaults, for NULL. */
ProgramOptions programs_options(const Programs *programs);
