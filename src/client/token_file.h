/* Reads --token-file: a token alone, or the list of names and tokens that noughtsctl prints,
 * perhaps saved from a spreadsheet. Errors never quote the file, which is secret. */
#pragma once

#include "base/name.h"

/* The token for the name. The last line for it counts. If it `may_rename`, a list of one player
 * supplies the name too. */
char *token_file_read(const char *path, char name[NAME_SIZE], gboolean may_rename, GError **error);
