/* A change of registrations, as noughtsctl writes it to the control socket and the daemon reads it.
 *
 *   remove NAME...
 *   add NAME TOKEN-HASH...
 *   reissue NAME TOKEN-HASH CODE-HASH...
 *   import NAME TOKEN-HASH CODE-HASH ID DISPLAY...
 *
 * ID and DISPLAY are in base64. A value that is empty is written as "-". */
#pragma once

#include "store/registrations.h"

char *registration_request_write(RegistrationChange change, const GArray *registrations);

/* Of Registration. The first word must be one of those above. */
GArray *registration_request_read(char **words, RegistrationChange *change, GError **error);

/* Whether the change can be made to a name that is, or is not, registered. */
gboolean registration_request_check(RegistrationChange change, const Registration *registration,
                                    gboolean is_registered, GError **error);
