/* The database's tables and their versions. docs/storage-internals.md describes them. */
#pragma once

#include "store/db.h"
#include "store/store.h"

/* Matches are indexed in blocks of this many ids. It is part of the format. */
#define MATCH_BLOCK_IDS 4096
#define SQL_BLOCK_OF_ID "id / " G_STRINGIFY(MATCH_BLOCK_IDS)

/* "Nght", in the file's header. */
#define SCHEMA_APPLICATION_ID 0x4e676874

gint64 schema_current_version(void);
gint64 schema_version_of(Db *db);

/* Runs the steps that the database lacks, in one transaction. */
gboolean schema_migrate(Db *db, GError **error);

/* Migrates a database of an older version. Without `report`, the progress is
 * shown on standard error. */
gboolean schema_upgrade(Db *db, UpgradeProgressFunc report, void *data, GError **error);

/* Fails the connection if a table or column of the database's version is missing. */
void schema_check_columns(Db *db);

/* For use after NOT IN. */
#define SQL_BANNED_PLAYERS "SELECT banned.id FROM bans JOIN players banned ON banned.name = target"
