/* noughts-arena --worker: plays the matches that a coordinator sends to its standard input. */
#pragma once

/* Returns the exit status, once the input has ended. */
int worker_run(void);
