#include "tools/check/warnings.h"

#include "proto/line.h"
#include "tools/check/dialect_writer.h"
#include "tools/check/name_check.h"

#include <string.h>

void check_pause(SeriesTest *test, const Received *received)
{
    Conversation *conv = &test->conv;
    if (received->was_glued)
        report_problem(test->report, CHECK_GLUED, STATUS_WARN, &conv->sock,
                       "two messages that are sent together can arrive in one recv(), and most "
                       "lab programs then hang. Call time.sleep(0.2) between two sends",
                       "%s sent two messages with no pause between them",
                       checker_subject(conv->checker));
    else if (conv->received_last && conv->checker->own_side == SIDE_HOST)
        report_pass(test->report, CHECK_GLUED, "it kept its messages apart");
}

/* We read a message in any case, but other students' programs do not. */
void check_case(SeriesTest *test, const ParsedMessage *parsed)
{
    const Conversation *conv = &test->conv;
    g_autofree char *due = parsed->has_name ? g_strdup(expected_host_name(conv->checker))
                                            : script_spell(&conv->script, parsed->choice);
    const char *sent = conv->sock.input->str + (parsed->has_name ? parsed->name_start : 0);
    size_t length = strlen(due);
    gboolean is_own_choice = parsed->has_name && conv->checker->own_side == SIDE_HOST;
    if (is_own_choice || g_ascii_strncasecmp(sent, due, length) != 0 || g_str_has_prefix(sent, due))
        return;
    g_autofree char *quoted = line_quote(sent, length);
    g_autofree char *expected = line_quote(due, strlen(due));
    report_problem(test->report, CHECK_WORDING, STATUS_WARN, &conv->sock,
                   "use exactly the same capital and small letters: most lab programs compare "
                   "messages with ==, and would not understand this one",
                   "%s sent %s; expected %s", checker_subject(conv->checker), quoted, expected);
}

void check_wording(SeriesTest *test)
{
    g_autofree char *fields = dialect_nonstandard_fields(test->conv.checker->dialect);
    if (fields)
        report_problem(test->report, CHECK_WORDING, STATUS_WARN, &test->conv.sock,
                       "your program works with a partner that uses the same messages, but may not "
                       "work with other students' programs. The lab has only these: the client's "
                       "name, the host's name, moves, and \"Play Again\" or \"Fun Times\"",
                       "the dialect file differs from the lab in these fields: %s", fields);
    else
        report_pass(test->report, CHECK_WORDING, "it used the lab's messages and no others");
}
