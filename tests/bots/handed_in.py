"""--bots, on submissions as they are really handed in."""

import shutil

from harness import run
from submissions import SHELL, SubmissionTest, python_bot, sandbox_problem

JAVASCRIPT = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line.startsWith("turn ")) console.log(line.match(/legal=(\\w+)/)[1]);
});
"""
JAVA = """\ufeffpackage edu.course;
public class MyPlayer {
    public static void main(String[] arguments) {
        java.util.Scanner lines = new java.util.Scanner(System.in);
        while (lines.hasNextLine()) {
            String line = lines.nextLine();
            if (line.startsWith("turn ")) System.out.println(line.split("legal=")[1].charAt(0));
        }
    }
}
"""
C = """#include <stdio.h>
#include <string.h>
char choose(const char *legal);
int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin))
        if (!strncmp(line, "turn ", 5)) printf("%c\\n", choose(strstr(line, "legal=") + 6));
}
"""
CPP = C.replace("char choose(const char *legal);", "auto choose = [](auto s) { return *s; };")
FAST_CPP = """#include <iostream>
int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    for (std::string line; getline(std::cin, line);)
        if (line.starts_with("turn ")) std::cout << line[line.find("legal=") + 6] << "\\n";
}
"""
# What works in the sandbox must work without it, so there is something to test either way.
WHERE = ["--no-sandbox"] if sandbox_problem() else []


class Languages(SubmissionTest):
    def check(self, program, files):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
        folder = self.hand_in({"ann/" + name: text for name, text in files.items()})
        bots = self.contest(folder, "--bot=rival=random", *WHERE)
        self.assertEqual((bots["ann"]["played"], bots["ann"]["forfeits"]), (2, 0), self.stderr)
        left = [path for path in folder.rglob("*") if path.is_file()]
        self.assertEqual(len(left), len(files), "something was written into the submission")

    def test_python(self):
        self.check("python3", {"bot.py": python_bot("sys.dont_write_bytecode = 1; import ai"),
                               "ai.py": ""})

    def test_javascript(self):
        self.check("node", {"player.js": JAVASCRIPT})
        self.check("node", {"index.js": JAVASCRIPT, "util.js": ""})

    def test_java(self):
        self.check("javac", {"src/edu/course/MyPlayer.java": JAVA})

    def test_c(self):
        self.check("cc", {"main.c": C, "ai.c": "char choose(const char *s) { return *s; }\n"})

    def test_cpp(self):
        self.check("c++", {"bot.cpp": CPP})

    def test_cpp_with_fast_streams_that_it_never_flushes(self):
        self.check("c++", {"bot.cpp": FAST_CPP})

    def test_projects_with_folders_and_tests_of_their_own(self):
        self.check("python3", {"src/bot.py": python_bot(), "src/ai.py": "", "docs/report.txt": ""})
        self.check("cc", {"src/main.c": '#include "ai.h"\n' + C, "tests/all.c": "int main() {}",
                          "include/ai.h": "char choose(const char *s) { return *s; }\n"})


class Folders(SubmissionTest):
    def test_any_folder_name_and_any_way_of_packing(self):
        reads_data = python_bot(comment="open('data/book.txt').read()")
        folder = self.hand_in({
            "Zoë O'Neil (v2.1)/project/bot.py": reads_data.replace("\n", "\r\n"),
            "Zoë O'Neil (v2.1)/project/data/book.txt": "from the book",
            "Zoë O'Neil (v2.1)/__MACOSX/project/._bot.py": "\0",
            "a.b/run": SHELL.replace("\n", "\r\n"),
            "a b/run.sh": "\ufeff" + SHELL,
            "house/run": SHELL,
            "李明/run": SHELL,
            "__MACOSX/a.b/._run": "\0",
            ".git/config": "",
            "late.zip": "",
        })
        bots = self.contest(folder, *WHERE)
        titles = ["Zoë O'Neil (v2.1)", "a b", "a.b", "house", "李明"]
        self.assertEqual(sorted(bot["folder"] for bot in bots.values()), titles)
        self.assertEqual([bot["forfeits"] for bot in bots.values()], [0] * 5, self.stderr)
        self.assertRegex(" ".join(bots), "(?i)ZoeONeil")
        self.assertIn("from the book", "".join(row["comments"] for row in self.rows))
        self.assertIn("late.zip is left out", self.stderr)

    def test_a_slow_start_is_not_part_of_the_first_turn(self):
        folder = self.hand_in({"slow/bot.py": python_bot("time.sleep(3)")})
        flags = ["--bot=rival=random", "--turn-time", "100ms", "--margin", "500ms"]
        self.assertEqual(self.contest(folder, *flags, *WHERE)["slow"]["forfeits"], 0, self.stderr)

    def test_the_broken_forfeit_and_their_logs_say_why(self):
        causes = {"syntax": "SyntaxError", "empty": "not clear what to start", "raises": "KeyError"}
        causes["uncompiled"] = "does not compile"
        folder = self.hand_in({
            "sound/run": SHELL,
            "syntax/bot.py": "def choose(:\n",
            "empty/report.pdf": "",
            "raises/bot.py": python_bot(comment="{}['oops']"),
            "uncompiled/bot.c": "int main(void) { return x }\n",
        })
        results = []
        for flags in ([], ["--workers", 2, "--jobs", 2]):
            bots = self.contest(folder, "--seed", 1, *flags, *WHERE)
            self.assertEqual((bots["sound"]["rank"], bots["sound"]["wins"]), (1, 8))
            for name, cause in causes.items():
                self.assertIn(cause, (self.logs / f"{name}.log").read_text())
                self.assertIn(cause, self.stderr)
            self.assertEqual(bots["raises"]["wins"], 6, "it starts, so it beats those that do not")
            self.assertNotIn("Error", (self.logs / "sound.log").read_text())
            results.append(bots)
        self.assertEqual(*results)

    def test_a_late_submission_joins_a_league_that_has_moved(self):
        state = ["--state-dir", self.temp_dir(), *WHERE]
        self.contest(self.hand_in({"bob/run": SHELL, "cy/run": SHELL}), *state)
        bots = self.contest(self.hand_in({f"{n}/run": SHELL for n in ("ann", "bob", "cy")}), *state)
        self.assertIn("2 already played", self.stderr)
        self.assertEqual([bot["played"] for bot in bots.values()], [4] * 3)

    def test_a_late_folder_that_would_take_an_entrants_name_is_to_be_renamed(self):
        state = ["--state-dir", self.temp_dir(), *WHERE]
        files = {"Zoë S/run": SHELL, "cy/run": SHELL}
        self.contest(self.hand_in(files), *state)
        folder = self.hand_in({**files, "Zoe S/run": SHELL})
        done = run("noughts-arena", "--game", "tictactoe", "--bots", folder, *state)
        self.assertIn("(the folder Zoe S); if that folder is new, rename it", done.stderr)

    def test_a_folder_without_two_bots_is_explained(self):
        for files, cause in (({"bot.py": ""}, "no folders"), ({"all/a/run": ""}, "inside that")):
            done = run("noughts-arena", "--game", "eight", "--bots", self.hand_in(files))
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
