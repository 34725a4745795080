/* Changes who is registered, through the daemon if there is one, and hands out the secrets. */
#pragma once

#include "base/lab_code.h"
#include "store/registrations.h"
#include "tools/ctl/ctl.h"

/* NULL with no error where there is no database yet. */
Reader *ctl_open_reader_if_any(const char *state_dir, GError **error);

gboolean ctl_change_registrations(const char *state_dir, RegistrationChange change,
                                  GArray *registrations, GError **error);

/* Makes new secrets for the first `n_issued` registrations, saves them all, and then prints those.
 * If that fails, names that were new are taken back, so that none is left with a secret that nobody
 * has. */
gboolean ctl_issue_secrets(const Invocation *invocation, RegistrationChange change,
                           GArray *registrations, guint n_issued, GError **error);
