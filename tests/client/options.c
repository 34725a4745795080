/* Token files, as people and spreadsheets save them. */
#include "client/options.h"
#include "tests/support/check.h"

#include <string.h>

#define HEADINGS "id,display,name,token,lab_code\n"

/* Returns NAME,TOKEN or the error. */
static char *read_token_file(const char *name, const char *contents)
{
    g_autoptr(TempDir) directory = temp_dir_new();
    g_autofree char *path = g_build_filename(directory, "token", NULL);
    g_file_set_contents(path, contents, -1, NULL);
    g_auto(ClientOptions) options = {.name = "login", .is_name_given = name != NULL};
    if (name)
        g_strlcpy(options.name, name, sizeof options.name);

    const CliOption *flag = client_flags;
    while (strcmp(flag->name, "token-file") != 0)
        flag++;
    g_autoptr(GError) error = NULL;
    if (!flag->parse(flag, path, &options, &error))
        return g_strdup(error->message);
    return g_strconcat(options.name, ",", options.token, NULL);
}

static void every_spelling_gives_the_token(void)
{
    static const struct {
        const char *name;
        const char *contents;
    } files[] = {
        {"ann", "f00d"},
        {"ann", "\xef\xbb\xbf  f00d \r\n\r\n"},
        {"ann", "\"f00d\"\n"},
        {"ann", "# for the class\nf00d\n"},
        {NULL, "ann,f00d\n"},
        {NULL, "Name,Token\nann,f00d\n,\n"},
        {NULL, "\"ann\"; \"f00d\"\n"},
        {"ann", "Our class\n\nname\ttoken\nbob\tbeef\nANN\tf00d\n"},
        {"ann", "sep=;\nbob;beef;\nann;f00d;paid\nann;f00d\n"},
        {"ann", "ann,\xc2\xa0"
                "f00d\xc2\xa0\n"},
        {"ann", "token,name\nbeef,bob\nf00d,ann\n"},
        {NULL, "ann,beef\nann,f00d\n"},
        {NULL,
         HEADINGS "a.l,\"Lee; Ann, Dr\",ann,beef,x\n" HEADINGS "a.l,\"Lee, Ann\",ann,f00d,y\n"},
        {"ann", HEADINGS "a.l,,ann,beef,x\nann,f00d\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *found = read_token_file(files[i].name, files[i].contents);
        CHECK_STR(found, "ann,f00d");
    }
}

static void lines_above_later_headings_still_count(void)
{
    g_autofree char *found = read_token_file(
        "ann", "ann,0123456789abcdef0123456789abcdef\n" HEADINGS "b.f,,bob,beef,x\n");
    CHECK_STR(found, "ann,0123456789abcdef0123456789abcdef");
}

static void a_doubtful_file_is_refused_without_showing_a_token(void)
{
    static const char *const files[][3] = {
        {"ann", "", "expected a token"},
        {"ann", "f00d\nbeef\n", "expected a token"},
        {"ann", "f00d resume=x\n", "expected a token"},
        {"ann", "ann,\n", "token:1: expected a token"},
        {"ann", "bob,f00d\n", "no token for ann"},
        {NULL, "f00d,ann\n", "--name"},
        {NULL, "ann,f00d\nbob,beef\n", "--name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *error = read_token_file(files[i][0], files[i][1]);
        CHECK_CONTAINS(error, files[i][2]);
        CHECK(!strstr(error, "f00d"));
    }
}

SUITE(TEST(every_spelling_gives_the_token), TEST(lines_above_later_headings_still_count),
      TEST(a_doubtful_file_is_refused_without_showing_a_token))
