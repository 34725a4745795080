"""Bash completion, which reads each program's --help."""

import re
import subprocess

from harness import BIN_DIR, BUILD_DIR, ProgramTest, run

# What Bash does on a tab. Readline's word starts after the last space, = or :.
PRESS_TAB = """
. "$0"
compopt() { echo "<$2>"; }
COMP_LINE=$1 COMP_POINT=${#1} PATH=$2:$PATH
handler=$(complete -p "${1%% *}" | cut -d ' ' -f 3)
"$handler" "${1%% *}" "${1##*[ =:]}"
echo "${COMPREPLY[@]}"
"""


class Completion(ProgramTest):
    def offers(self, line):
        command = ["bash", "-c", PRESS_TAB, BUILD_DIR / "data/completion.bash", line, BIN_DIR]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        return sorted(set(result.stdout.split()))

    def check(self, line, expected):
        self.assertEqual(self.offers(line), sorted(expected.split()), line)

    def test_every_program_offers_its_flags(self):
        for path in BIN_DIR.glob("noughts*"):
            listed = re.findall(r"^  (?:-h, )?(--[\w-]+)", run(path.name, "--help").stdout, re.M)
            self.assertIn("--version", listed)
            self.check(f"{path.name} -", " ".join(listed))

    def test_commands(self):
        self.check(
            "noughtsctl ",
            "backup ban bans drain grades kick player restore status tournament unban verify",
        )
        self.check("noughtsctl --json player ", "add import list reissue remove")
        self.check("noughtsctl player add --j", "--json")
        self.check("noughts ", "analyse host local play replay watch")

    def test_each_command_has_its_own_flags(self):
        self.check("noughts host --liste", "--listen")
        self.check("noughts play --liste", "")

    def test_values(self):
        self.check("noughtsd --house ", "best easy medium random")
        self.check("noughtsd --house=e", "easy")
        self.check("noughtsd --trace --gr", "--grace")
        self.check("noughtsd --grace ", "")
        self.check("noughtsd --dialect dig", "<default> digits0 digits1")
        self.check("noughts-bot --vs house:e", "easy")

    def test_the_games_are_those_that_are_hosted(self):
        games = self.join(self.daemon(), "ann").welcome["games"]
        self.check("noughts-bot --game ", games.replace(",", " "))

    def test_paths_are_left_to_the_shell(self):
        self.check("noughtsd --config ", "<default>")
        self.check("noughtsd --state-dir=/", "<dirnames>")
        self.check("noughtsctl backup ", "<default>")
