/* The `notes` table: small texts stored under a key, such as the terms of an arena run. */
#include "store/queued_write.h"

typedef struct {
    char *key;
    char *text;
} Note;

static void write_note(Db *db, const void *data)
{
    const Note *note = data;
    DB_RUN(db, "REPLACE INTO notes VALUES (?, ?)", DB_TEXT(note->key), DB_TEXT(note->text));
}

static void free_note(void *data)
{
    Note *note = data;
    g_free(note->key);
    g_free(note->text);
    g_free(note);
}

void store_set_note(Store *store, const char *key, const char *text)
{
    static const WriteKind kind = {.apply = write_note, .free_data = free_note};
    Note *note = g_new(Note, 1);
    *note = (Note){.key = g_strdup(key), .text = g_strdup(text)};
    store_queue_write(store, &kind, note, NULL, NULL);
}

char *reader_note(Reader *db, const char *key, GError **error)
{
    db_begin_reading(db);
    sqlite3_stmt *row = DB_QUERY(db, "SELECT text FROM notes WHERE key = ?", DB_TEXT(key));
    g_autofree char *text = db_next(db, row) ? g_strdup(db_text(row, 0)) : NULL;
    return db_end(db, error) ? g_steal_pointer(&text) : NULL;
}
