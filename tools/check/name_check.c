#include "tools/check/name_check.h"

#include "base/name.h"
#include "proto/line.h"
#include "tools/check/diagnosis.h"

#include <string.h>

#define PICKLE_START '\x80'
#define COMMONEST_HOST_NAME "player2"

const char *expected_host_name(const Checker *checker)
{
    return *checker->host_name ? checker->host_name : HOUSE_NAME;
}

/* Puts a move that ran into this name back into the input. */
static gboolean split_off_move(Conversation *conv, const char *sent, const char *name)
{
    if (!g_str_has_prefix(sent, name) || !conv_we_move_first(conv))
        return FALSE;
    const char *rest = sent + strlen(name);
    if (!conv_is_a_move(conv, rest, strlen(rest)))
        return FALSE;
    g_string_assign(conv->sock.input, rest);
    return TRUE;
}

static ReceivedKind check_host_name(SeriesTest *test, const char *name)
{
    Conversation *conv = &test->conv;
    const char *expected = expected_host_name(conv->checker);
    if (name_equal(name, expected))
        return RECEIVED_MESSAGE;
    if (split_off_move(conv, name, expected) || split_off_move(conv, name, COMMONEST_HOST_NAME))
        return RECEIVED_OUT_OF_TURN;
    gboolean is_stated = *conv->checker->host_name != '\0';
    g_autofree char *quoted = line_quote(name, strlen(name));
    g_autofree char *due = line_quote(expected, strlen(expected));
    g_autofree char *hint =
        name_equal(name, CHECKER_NAME)
            ? g_strdup_printf("your host sends the client's name back. Send its own, %s, or the "
                              "one that you give with --host-name",
                              due)
        : is_stated ? g_strdup_printf("make your host send %s as its name, or correct the name "
                                      "after --host-name",
                                      due)
                    : g_strdup_printf("if your course lets the host have this name, run the "
                                      "checker with --host-name %s. If not, make your host send %s",
                                      quoted, due);
    report_problem(test->report, CHECK_NAMES, is_stated ? STATUS_FAIL : STATUS_WARN, &conv->sock,
                   hint, "your host gave its name as %s; expected %s%s", quoted, due,
                   is_stated ? "" : ", unless --host-name says otherwise");
    return RECEIVED_MESSAGE;
}

static void check_client_name(SeriesTest *test, const char *name)
{
    if (*name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)])
        return;
    Advice advice = diagnose_client_name(&test->conv);
    test->name_explains_silence = advice.setting != NULL;
    g_autofree char *hint = advice_text(advice, READER_OWN_HOST);
    g_autofree char *quoted = line_quote(name, strlen(name));
    report_problem(test->report, CHECK_NAMES, STATUS_FAIL, &test->conv.sock, hint,
                   "your client gave its name as %s; expected only letters and digits", quoted);
}

ReceivedKind check_name(SeriesTest *test)
{
    gboolean is_hosts = test->conv.checker->own_side == SIDE_CLIENT;
    const char *name = test->conv.script.names[is_hosts ? SIDE_HOST : SIDE_CLIENT];
    if (*name == PICKLE_START)
        return RECEIVED_NOT_TEXT;
    if (is_hosts)
        return check_host_name(test, name);
    check_client_name(test, name);
    return RECEIVED_MESSAGE;
}
