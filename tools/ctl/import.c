/* player import: gives each student of a class list a name, a token and a lab code. */
#include "base/error.h"
#include "base/text.h"
#include "base/text_file.h"
#include "tools/ctl/class_list.h"
#include "tools/ctl/registrations.h"

#include <stdio.h>
#include <string.h>

#define NAME_WITHOUT_LETTERS "student"

typedef struct {
    ClassList *list;
    Reader *reader;       /* NULL before there is a database. */
    GArray *known;        /* Of Registration. */
    GHashTable *unseen;   /* From an id to its known student, until the list is seen to have it. */
    GHashTable *taken;    /* From a name to the number that is next tried after it. */
    GPtrArray *newcomers; /* Of ListedStudent. */
    GArray *changes;      /* Of Registration: the newcomers, then new display names. */
} Import;

static void import_clear(Import *import)
{
    g_clear_pointer(&import->list, class_list_free);
    g_clear_pointer(&import->reader, reader_free);
    g_clear_pointer(&import->known, g_array_unref);
    g_hash_table_unref(import->unseen);
    g_hash_table_unref(import->taken);
    g_ptr_array_unref(import->newcomers);
    g_array_unref(import->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

static ClassList *read_list(const Invocation *invocation, GError **error)
{
    gboolean is_piped = g_str_equal(invocation->arguments[0], "-");
    const char *path = is_piped ? "standard input" : invocation->arguments[0];
    TextFileKind kind = {.max_bytes = LIMIT_CLASS_LIST_BYTES, .encoding = invocation->encoding};
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = is_piped ? text_file_read_stream(path, stdin, &kind, &cause)
                                     : text_file_read_as(path, &kind, &cause);
    if (text)
        return class_list_parse(path, text, invocation->id_column, invocation->display_column,
                                error);
    if (cause->domain != TEXT_ENCODING_ERROR)
        fail(error, "%s", cause->message);
    else if (g_regex_match_simple("\\.(xlsx?|ods|numbers)$", path, G_REGEX_CASELESS, 0))
        fail(error, "%s: this is a spreadsheet's own format; save it as CSV", path);
    else
        fail(error, "%s, or name its encoding, as in --encoding windows-1252", cause->message);
    return NULL;
}

static gboolean read_known(Import *import, const char *state_dir, GError **error)
{
    import->reader = ctl_open_reader_if_any(state_dir, error);
    import->known = import->reader ? reader_registrations(import->reader, error) : NULL;
    for (guint i = 0; import->known && i < import->known->len; i++) {
        Registration *one = &g_array_index(import->known, Registration, i);
        g_hash_table_insert(import->taken, g_strdup(one->name), GUINT_TO_POINTER(2));
        if (one->id)
            g_hash_table_insert(import->unseen, one->id, one);
    }
    return !*error;
}

/* Of an e-mail address, the part before the @. */
static size_t local_length(const char *id)
{
    return *id == '@' ? strlen(id) : strcspn(id, "@");
}

static void name_from_id(const char *id, char name[NAME_SIZE])
{
    g_autofree char *local = g_strndup(id, local_length(id));
    name_from_text(local, name);
    if (!*name)
        g_strlcpy(name, NAME_WITHOUT_LETTERS, NAME_SIZE);
}

/* What is left of an id when a spreadsheet has dropped its zeros, or another column is used. */
static char *core_of_id(const char *id)
{
    size_t n_zeros = strspn(id, "0");
    return g_ascii_strdown(id + n_zeros, (gssize)(local_length(id) - n_zeros));
}

/* Importing such a list would give the whole class second names, with none of their work. */
static gboolean check_ids_are_new(const Import *import, GError **error)
{
    g_autoptr(GHashTable) by_core = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) unseen_ids = g_hash_table_get_keys(import->unseen);
    for (const GList *id = unseen_ids; id; id = id->next)
        g_hash_table_insert(by_core, core_of_id(id->data), id->data);
    g_auto(LineNotes) faults = {.path = import->list->notes.path};
    for (guint i = 0; i < import->newcomers->len; i++) {
        const ListedStudent *student = import->newcomers->pdata[i];
        g_autofree char *core = core_of_id(student->id);
        const char *old_id = g_hash_table_lookup(by_core, core);
        if (!old_id || (strchr(old_id, '@') && strchr(student->id, '@')))
            continue;
        g_autofree char *new_quoted = text_quote(student->id, -1);
        g_autofree char *old_quoted = text_quote(old_id, -1);
        line_notes_add(&faults, student->line, "%s looks like the student imported as %s",
                       new_quoted, old_quoted);
    }
    return faults.count == 0 ||
           fail(error,
                "%s: nobody was imported:%s\nUse the ids of the first import, with --id if they "
                "are in another column. If these are different people, list both in one file",
                faults.path, line_notes_finish(&faults));
}

static gboolean take_name(Import *import, const char *name)
{
    return !name_is_reserved(name) && !g_hash_table_contains(import->taken, name) &&
           g_hash_table_insert(import->taken, g_strdup(name), GUINT_TO_POINTER(2));
}

static void take_numbered_name(Import *import, const ListedStudent *student, char name[NAME_SIZE])
{
    char wanted[NAME_SIZE];
    name_from_id(student->id, wanted);
    guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(import->taken, wanted)), 2);
    do {
        g_autofree char *ending = g_strdup_printf("%u", number++);
        g_snprintf(name, NAME_SIZE, "%.*s%s", (int)(LIMIT_NAME_BYTES - strlen(ending)), wanted,
                   ending);
    } while (!take_name(import, name));
    g_hash_table_insert(import->taken, g_strdup(wanted), GUINT_TO_POINTER(number));
    g_autofree char *id = text_quote(student->id, -1);
    line_notes_add(&import->list->notes, student->line, "%s plays as %s, because %s is %s", id,
                   name, wanted, name_is_reserved(wanted) ? "reserved" : "someone else's name");
}

/* A name that was open keeps its spelling and its matches, as with player add. */
static gboolean adopt_open_name(Import *import, const ListedStudent *student, char name[NAME_SIZE],
                                GError **error)
{
    g_autofree PlayerRecord *player =
        import->reader ? reader_player(import->reader, name, error) : NULL;
    if (player)
        g_strlcpy(name, player->name, NAME_SIZE);
    if (player && player->tally.played > 0)
        line_notes_add(&import->list->notes, student->line,
                       "the name %s has played before; matches that were played without a lab code "
                       "earn no credit",
                       name);
    return !*error;
}

/* An id that is a name already chooses first, and numbers are handed out last, so that nobody is
 * given the name that another student would expect. */
static gboolean name_newcomers(Import *import, GError **error)
{
    enum {
        PASS_EXACT,
        PASS_DERIVED,
        PASS_NUMBERED
    };
    for (int pass = PASS_EXACT; pass <= PASS_NUMBERED; pass++) {
        for (guint i = 0; i < import->newcomers->len; i++) {
            const ListedStudent *student = import->newcomers->pdata[i];
            Registration *one = &g_array_index(import->changes, Registration, i);
            if (*one->name)
                continue;
            char name[NAME_SIZE];
            name_from_id(student->id, name);
            gboolean is_exact = strncmp(name, student->id, local_length(student->id)) == 0;
            if (pass == PASS_NUMBERED)
                take_numbered_name(import, student, name);
            else if ((pass == PASS_EXACT && !is_exact) || !take_name(import, name))
                continue;
            if (!adopt_open_name(import, student, name, error))
                return FALSE;
            g_strlcpy(one->name, name, sizeof one->name);
        }
    }
    return TRUE;
}

static void sort_out_students(Import *import)
{
    for (guint i = 0; i < import->list->students->len; i++) {
        ListedStudent *student = &g_array_index(import->list->students, ListedStudent, i);
        const Registration *known = g_hash_table_lookup(import->unseen, student->id);
        g_hash_table_remove(import->unseen, student->id);
        if (known && (!*student->display || g_str_equal(known->display, student->display)))
            continue;
        Registration change = {.id = g_strdup(student->id), .display = g_strdup(student->display)};
        if (known) {
            g_strlcpy(change.name, known->name, sizeof change.name);
            g_array_append_val(import->changes, change);
        } else {
            g_array_insert_val(import->changes, import->newcomers->len, change);
            g_ptr_array_add(import->newcomers, student);
        }
    }
}

static void print_summary(const Import *import)
{
    guint n_new = import->newcomers->len;
    guint n_known = import->list->students->len - n_new;
    guint n_renamed = import->changes->len - n_new;
    guint n_unlisted = g_hash_table_size(import->unseen);
    fprintf(stderr, "noughtsctl: imported %u new student%s\n", n_new, n_new == 1 ? "" : "s");
    if (n_known)
        fprintf(stderr,
                "noughtsctl: already imported, and so not printed: %u. They keep their tokens and "
                "lab codes; player reissue replaces a lost one\n",
                n_known);
    if (n_renamed)
        fprintf(stderr, "noughtsctl: display names changed: %u\n", n_renamed);
    if (n_unlisted)
        fprintf(stderr,
                "noughtsctl: imported earlier, but not in this list: %u. They stay registered "
                "until you use player remove\n",
                n_unlisted);
}

gboolean ctl_player_import(const Invocation *invocation, GError **error)
{
    g_auto(Import) import = {
        .list = read_list(invocation, error),
        .unseen = g_hash_table_new(name_hash, name_equal),
        .taken = g_hash_table_new_full(name_hash, name_equal, g_free, NULL),
        .newcomers = g_ptr_array_new(),
        .changes = registrations_new(),
    };
    if (!import.list || !read_known(&import, invocation->state_dir, error))
        return FALSE;
    sort_out_students(&import);
    if (!check_ids_are_new(&import, error) || !name_newcomers(&import, error))
        return FALSE;
    g_clear_pointer(&import.reader, reader_free);
    fprintf(stderr, "noughtsctl: %s: %s%s\n", import.list->notes.path, import.list->columns_used,
            line_notes_finish(&import.list->notes));
    if (!ctl_issue_secrets(invocation, REGISTRATION_IMPORT, import.changes, import.newcomers->len,
                           error))
        return FALSE;
    print_summary(&import);
    return TRUE;
}
