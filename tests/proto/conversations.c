/* Runs the transcripts; conversations/README describes them. */
#include "tests/proto/rig.h"
#include "tests/support/check.h"

#include "base/duration.h"
#include "base/text.h"
#include "core/director.h"
#include "games/registry.h"
#include "proto/lab/dialect.h"

#include <string.h>

typedef struct {
    Rig *rig;
    gboolean bytewise;
    const char *path;
    int line_number;
} Run;

static gboolean expect(const Run *run, const char *actual, const char *pattern)
{
    if (actual && g_pattern_match_simple(pattern, actual))
        return CHECK(TRUE);
    g_autofree char *shown = text_escape(actual ? actual : "nothing", -1);
    return check_fail(run->path, run->line_number, "expected %s, but got %s", pattern, shown);
}

static char *take_line(Caller *caller, gboolean with_comments)
{
    for (const char *end = NULL; (end = strchr(caller->output->str, '\n'));) {
        g_autofree char *line = g_strndup(caller->output->str, end - caller->output->str);
        g_string_erase(caller->output, 0, end + 1 - caller->output->str);
        if (with_comments || line[0] != '#')
            return g_steal_pointer(&line);
    }
    return NULL;
}

static gboolean expect_quiet(const Run *run, Caller *caller)
{
    g_autofree char *line = take_line(caller, FALSE);
    return expect(run, line ? line : caller->output->str, "");
}

static gboolean expect_comment(const Run *run, Caller *caller, const char *text)
{
    for (;;) {
        g_autofree char *line = take_line(caller, TRUE);
        if (!line || line[0] != '#' || strstr(line, text)) {
            g_autofree char *pattern = g_strdup_printf("#*%s*", text);
            return expect(run, line, pattern);
        }
    }
}

static GString *unescape(const char *text)
{
    GString *bytes = g_string_new(NULL);
    g_auto(GStrv) parts = g_strsplit(text, "\\0", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *plain = g_strcompress(*part);
        if (part != parts)
            g_string_append_c(bytes, '\0');
        for (char *c = plain; *c; c++) {
            gboolean repeats = c[0] == '{' && g_ascii_isdigit(c[1]);
            char letter = repeats ? 'x' : *c;
            for (guint64 n = repeats ? g_ascii_strtoull(c + 1, &c, 10) : 1; n > 0; n--)
                g_string_append_c(bytes, letter);
        }
    }
    return bytes;
}

static gboolean write_text(const Run *run, Caller *caller, const char *text, const char *end)
{
    g_autoptr(GString) bytes = g_string_append(unescape(text), end);
    size_t step = run->bytewise ? 1 : bytes->len;
    for (size_t i = 0; i < bytes->len; i += step)
        rig_write(caller, bytes->str + i, step);
    return TRUE;
}

static Caller *caller_named(const Run *run, const char *label)
{
    Caller *caller = g_hash_table_lookup(run->rig->callers, label);
    return caller ? caller : rig_connect(run->rig, label, SESSION_EITHER_LEVEL, NULL);
}

static gboolean exchange(const Run *run, Caller *caller, const char *sign, const char *text)
{
    if (strcmp(sign, ">") == 0 || strcmp(sign, ">>") == 0)
        return write_text(run, caller, text, sign[1] ? "" : "\n");
    if (strcmp(sign, "<#") == 0)
        return expect_comment(run, caller, text);
    if (strcmp(sign, "<<") == 0) {
        g_autofree char *pattern = g_strcompress(text);
        gboolean held = expect(run, caller->output->str, pattern);
        g_string_truncate(caller->output, 0);
        return held;
    }
    g_autofree char *line = take_line(caller, FALSE);
    return expect(run, sign, "<") && expect(run, line, text);
}

static gboolean act(const Run *run, const char *label, const char *verb)
{
    if (g_str_has_prefix(verb, "dials ")) {
        const char *text = verb + strlen("dials ");
        g_autoptr(Dialect) dialect = dialect_built_in(text) ?: dialect_parse("file", text, NULL);
        return CHECK(dialect) && rig_connect(run->rig, label, SESSION_LAB_ONLY, dialect);
    }
    if (strcmp(verb, "hosts") == 0)
        return rig_connect(run->rig, label, SESSION_HOST_SEAT, NULL) != NULL;
    Caller *caller = caller_named(run, label);
    if (strcmp(verb, "silent") == 0)
        return expect(run, caller->output->str, "");
    if (strcmp(verb, "quiet") == 0)
        return expect_quiet(run, caller);
    if (strcmp(verb, "ends") == 0 && caller->session)
        session_end_input(caller->session);
    else if (strcmp(verb, "drops") == 0)
        rig_hang_up(caller);
    else
        return expect(run, caller->session ? "open" : "closed", verb);
    return TRUE;
}

static gboolean set(const Run *run, const char *text)
{
    Rig *rig = run->rig;
    HubSettings settings = *hub_settings(rig->hub);
    const char *value = strchr(text, ' ') ? strchr(text, ' ') + 1 : "";
    gboolean understood = TRUE;
    if (g_str_has_prefix(text, "turn-time ")) {
        understood = duration_parse(value, &settings.turn_time_ms, NULL);
    } else if (g_str_has_prefix(text, "grace ")) {
        understood = duration_parse(value, &settings.grace_ms, NULL);
    } else if (g_str_has_prefix(text, "house ")) {
        understood = level_parse(value, &settings.house_level, NULL);
    } else if (g_str_has_prefix(text, "dialect ")) {
        dialect_unref(rig->session_settings.dialect);
        rig->session_settings.dialect = dialect_built_in(value);
    } else if (g_str_has_prefix(text, "host-name ")) {
        rig->session_settings.host_name = g_intern_string(value);
    } else if (strcmp(text, "person") == 0) {
        settings.house_is_person = TRUE;
    } else {
        understood = settings.registered_only = strcmp(text, "registered-only") == 0;
    }
    hub_configure(rig->hub, &settings);
    return expect(run, understood ? text : "an unknown setting", text);
}

static gboolean wait_for(const Run *run, const char *text)
{
    gint64 ms = 0;
    if (!CHECK(duration_parse(text, &ms, NULL)))
        return FALSE;
    rig_wait(run->rig, ms);
    return TRUE;
}

static gboolean disk(const Run *run, const char *text)
{
    static const char *const states[] = {"works", "hangs", "fails"};
    for (run->rig->disk = DISK_WORKS; run->rig->disk < DISK_FAILS; run->rig->disk++) {
        if (strcmp(text, states[run->rig->disk]) == 0)
            break;
    }
    return expect(run, text, states[run->rig->disk]);
}

static gboolean search(const Run *run, const char *text)
{
    return expect(run, rig_finish_search(run->rig, text, FALSE) ? text : "no such search", text);
}

static gboolean hurry(const Run *run, const char *text)
{
    return expect(run, rig_finish_search(run->rig, text, TRUE) ? text : "no such search", text);
}

static gboolean stored(const Run *run, const char *pattern)
{
    const GPtrArray *matches = run->rig->stored;
    if (matches->len == 0)
        return expect(run, "nothing", pattern);
    const Match *match = matches->pdata[matches->len - 1];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%d %s %s %s", (int)match->id, match->names[0], match->names[1],
                    match->board.n_moves ? "" : "-");
    for (int ply = 0; ply < match->board.n_moves; ply++)
        g_string_append(text, board_move_name(&match->board, ply));
    g_string_append_printf(text, " %s %s %s", seat_name(match->winner), reason_name(match->reason),
                           match->rated ? "rated" : "unrated");
    if (match->detail)
        g_string_append_printf(text, " %s", match->detail);
    return expect(run, text->str, pattern);
}

static gboolean logged(const Run *run, const char *text)
{
    g_autofree char *pattern = g_strdup_printf("*%s*", text);
    return expect(run, run->rig->log->str, pattern);
}

static gboolean unlogged(const Run *run, const char *text)
{
    return expect(run, strstr(run->rig->log->str, text) ? run->rig->log->str : "", "");
}

static gboolean forget(const Run *run, const char *text)
{
    g_string_truncate(run->rig->log, 0);
    return TRUE;
}

static gboolean register_name(const Run *run, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 2);
    SecretHash hash = secret_hash(words[1]);
    hub_set_token_hash(run->rig->hub, words[0], &hash);
    return TRUE;
}

static gboolean kick(const Run *run, const char *name)
{
    hub_kick(run->rig->hub, name, "the operator says so");
    return TRUE;
}

static gboolean drain(const Run *run, const char *text)
{
    hub_drain(run->rig->hub);
    return TRUE;
}

static gboolean stop(const Run *run, const char *text)
{
    hub_abort_matches(run->rig->hub);
    rig_settle(run->rig);
    g_autoptr(GList) callers = g_hash_table_get_values(run->rig->callers);
    for (GList *link = callers; link; link = link->next) {
        if (((Caller *)link->data)->session)
            session_dismiss(((Caller *)link->data)->session);
    }
    return TRUE;
}

static gboolean restart(const Run *run, const char *text)
{
    gint64 ms = 0;
    return CHECK(duration_parse(text, &ms, NULL)) && CHECK(rig_restart(run->rig, ms));
}

static gboolean lookups(const Run *run, const char *text)
{
    run->rig->do_lookups_hang = strcmp(text, "hang") == 0;
    return expect(run, text, run->rig->do_lookups_hang ? "hang" : "work");
}

/* The newest connection of that name, or NULL. */
static Peer *peer_named(const Run *run, const char *name)
{
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    for (guint i = hub_list_peers(run->rig->hub, G_MAXUINT, peers); i-- > 0;) {
        if (name_equal(peer_name(peers->pdata[i]), name))
            return peers->pdata[i];
    }
    return NULL;
}

static gboolean log_refusal(const Run *run, const GError *error)
{
    if (error)
        g_string_append_printf(run->rig->log, "refused: %s\n", error->message);
    return TRUE;
}

static gboolean arrange(const Run *run, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);
    HubPairing pairing = {.rules = &tictactoe_rules,
                          .names = {words[0], words[1]},
                          .peers = {peer_named(run, words[0]), peer_named(run, words[1])}};
    if (!CHECK(duration_parse(words[2], &pairing.no_show_ms, NULL)))
        return FALSE;
    g_autoptr(GError) error = NULL;
    hub_arrange_match(run->rig->hub, &pairing, &error);
    return log_refusal(run, error);
}

static gboolean seat(const Run *run, const char *name)
{
    g_autoptr(GError) error = NULL;
    peer_take_seat(peer_named(run, name), run->rig->last_match_id, &error);
    return log_refusal(run, error);
}

/* "create FORMAT PACE" or "start", of a tournament called cup. */
static gboolean tournament(const Run *run, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);
    if (g_str_equal(words[0], "start"))
        return CHECK(hub_start_tournament(run->rig->hub, "cup", NULL));
    TournamentTerms terms = {
        .name = "cup", .game = &tictactoe_rules, .rules.matches = 2, .no_show_ms = 60 * SECOND_MS};
    return CHECK(tournament_format_parse(words[1], &terms.rules.format, NULL)) &&
           CHECK(duration_parse(words[2], &terms.pace_ms, NULL)) &&
           CHECK(hub_create_tournament(run->rig->hub, &terms, NULL));
}

static gboolean skip(const Run *run, const char *text)
{
    g_autoptr(GList) callers = g_hash_table_get_values(run->rig->callers);
    for (GList *link = callers; link; link = link->next)
        g_string_truncate(((Caller *)link->data)->output, 0);
    return TRUE;
}

static const struct {
    const char *word;
    gboolean (*run)(const Run *run, const char *text);
} directives[] = {
    {"set", set},
    {"wait", wait_for},
    {"disk", disk},
    {"search", search},
    {"hurry", hurry},
    {"stored", stored},
    {"logged", logged},
    {"unlogged", unlogged},
    {"register", register_name},
    {"kick", kick},
    {"drain", drain},
    {"stop", stop},
    {"skip", skip},
    {"forget", forget},
    {"restart", restart},
    {"lookups", lookups},
    {"arrange", arrange},
    {"seat", seat},
    {"tournament", tournament},
};

static gboolean run_line(const Run *run, const char *line)
{
    size_t head_length = strcspn(line, " ");
    g_autofree char *word = g_strndup(line, strcspn(line, " <>"));
    g_autofree char *sign = g_strndup(line + strlen(word), head_length - strlen(word));
    const char *text = line + head_length + (line[head_length] == ' ');
    if (*sign)
        return exchange(run, caller_named(run, word), sign, text);
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        if (strcmp(word, directives[i].word) == 0)
            return directives[i].run(run, text);
    }
    return act(run, word, text);
}

/* Returns the line after the conversation's last. */
static char **run_conversation(Run *run, char **lines)
{
    g_autoptr(Rig) rig = run->rig = rig_new();
    gboolean is_sound = TRUE;
    for (; *lines && strcmp(*lines, "---") != 0; lines++, run->line_number++) {
        if (is_sound && **lines && **lines != '#')
            is_sound = run_line(run, *lines);
        rig_settle(rig);
    }
    g_autoptr(GList) callers = g_hash_table_get_values(rig->callers);
    for (GList *link = callers; link && is_sound; link = link->next)
        expect_quiet(run, link->data);
    run->line_number++;
    return *lines ? lines + 1 : lines;
}

static void run_folder(const char *relative, gboolean bytewise)
{
    g_autofree char *folder = source_path(relative);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    REQUIRE(dir);
    for (const char *name = NULL; (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        if (!g_str_has_suffix(name, ".txt") || !CHECK(g_file_get_contents(path, &text, NULL, NULL)))
            continue;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        Run run = {.bytewise = bytewise, .path = path, .line_number = 1};
        for (char **rest = lines; *rest;)
            rest = run_conversation(&run, rest);
    }
}

static void conversations_hold(void)
{
    run_folder("tests/proto/conversations", FALSE);
}

static void conversations_hold_byte_by_byte(void)
{
    run_folder("tests/proto/conversations", TRUE);
}

SUITE(TEST(conversations_hold), TEST(conversations_hold_byte_by_byte))
