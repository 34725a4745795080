"""The examples in the README, the guides and the man pages, where no other test runs them."""

import re

from guides import GuideTest, block, blocks, man_examples
from harness import SOURCE_DIR, eventually, run
from lab_peers import Client, Host
from state import database, play

LAB_GUIDE = "docs/testing-your-lab-program.md"
BOT_GUIDE = "docs/writing-a-bot.md"
HOSTING = "docs/hosting.md"
BRISK = {"gap_ms": 50}


def without_numbers(text):
    return re.sub(r" *\d+", " 0", text)


def port_in(process):
    return int(process.expect(r"listening (?:for .* )?on \S*:(\d+)\s")[1])


class Readme(GuideTest):
    def test_the_student_completes_the_lab(self):
        output = self.finish_on(self.daemon(), block("README.md", "/series"))
        self.assertIn(without_numbers(block("README.md", "complete", "")), without_numbers(output))

    def test_the_bot_author_gets_the_verdict_that_is_shown(self):
        (self.folder / "bots").symlink_to(SOURCE_DIR / "bots")
        daemon = self.daemon()
        output = self.finish_on(daemon, block("README.md", "--sprt"))
        self.assertIn(block("README.md", "Elo", ""), output)
        self.assertEqual(daemon.get("/status")["played"], 1)

    def test_the_operator_sees_the_server(self):
        daemon = self.daemon(state_dir=self.state_dir)
        output = self.finish_on(daemon, block("README.md", "/metrics"))
        self.assertRegex(output, rf"(?s)noughts play .*# TYPE .*process {daemon.pid}\b")

    def test_two_friends_meet(self):
        host, friend = block("README.md", "noughts host").splitlines()
        host = self.shell(host + " --listen 127.0.0.1:0")
        address = host.expect(r"noughts play (\S+:\d+)\s")[1]
        friend = self.shell(re.sub(r"[\d.]+$", address, friend))
        friend.type("ann")
        host.expect("ann")
        host.type("y")
        friend.expect("Your turn")


class LabGuide(GuideTest):
    def test_between_a_students_two_programs(self):
        host = Host(BRISK).start()
        command = block(LAB_GUIDE, "between").replace(":5001", ":0")
        checker = self.shell(command.replace("127.0.0.1:5000", host.address))
        Client(BRISK).run(port_in(checker))
        self.assertEqual(checker.wait(), 0, checker.output)
        self.assertIn("neither side broke a rule in 3 matches", checker.output)

    def test_each_program_alone(self):
        commands = block(LAB_GUIDE, "noughts-check client").replace("#", "--silence 100ms #")
        of_client, of_host = commands.splitlines()
        checkers = [
            self.shell(of_client.replace(":5000", ":0")),
            self.shell(of_host.replace("127.0.0.1:5000", Host({"terminator": "\n"}).start().address)
                       .replace("digits1", "lines")),
        ]
        Client().run(port_in(checkers[0]))
        for checker in checkers:
            self.assertEqual(checker.wait(), 0, checker.output)
            self.assertIn(" 0 failed", checker.output)

    def test_the_server_explains_a_client_that_waits_for_an_echo(self):
        daemon = self.daemon()
        Client({"again_reply": ["Play Again"]}).start(daemon.port)
        daemon.expect("is silent")
        shown = " ".join(block(LAB_GUIDE, "likely cure", "").split())
        explained = without_numbers(shown.removesuffix("..."))
        command = block(LAB_GUIDE, "curl")
        eventually(lambda: explained in without_numbers(self.finish_on(daemon, command)), shown)

    def test_the_dialect_file_of_the_man_page(self):
        dialect, commands = man_examples("noughts-dialect.5")
        (self.folder / "buttons.json").write_text(dialect)
        serve, bot = commands.splitlines()
        server = self.shell(serve.replace(":7334", ":0") + " --listen 127.0.0.1:0 --http off")
        address = server.expect(r"lab clients on (\S+) ")[1]
        self.assertIn("played 3", self.finish(bot.replace("127.0.0.1:7334", address)))


class BotGuide(GuideTest):
    def test_from_an_empty_file_to_a_verdict(self):
        for name, source in zip(("v1.py", "v2.py"), blocks(BOT_GUIDE, "python"), strict=True):
            (self.folder / name).write_text(source)
        self.assertIn("easy is stronger than v1", self.finish(block(BOT_GUIDE, "easy=easy")))
        self.assertIn("v2 is better than v1", self.finish(block(BOT_GUIDE, "--sprt")))
        self.assertIn("v2 played 1", self.finish_on(self.daemon(), block(BOT_GUIDE, "noughts-bot")))

    def test_the_analysis_is_as_shown(self):
        output = self.finish(block(BOT_GUIDE, "noughts analyse"))
        self.assertIn(block(BOT_GUIDE, "perfect play", "").strip(), output)


class Operator(GuideTest):
    def setUp(self):
        super().setUp()
        self.server = self.daemon(state_dir=self.state_dir)
        play(self.join(self.server, "cy"))

    def test_the_sample_settings_are_accepted(self):
        for sample in (block(HOSTING, "[server]", "ini"), *man_examples("noughtsd.conf.5")):
            (self.folder / "conf").write_text(sample)
            checked = run("noughtsd", "--config", self.folder / "conf", "--check-config")
            self.assertIn("house = easy", checked.stdout, checked.stderr)

    def test_the_commands_that_watch_over_a_server(self):
        table = (SOURCE_DIR / HOSTING).read_text()
        commands = re.findall(r"\| `((?:curl|sudo noughtsctl) [^`]*)` \|$", table, re.MULTILINE)
        self.assertGreaterEqual(len(commands), 5)
        for command in commands:
            output = self.finish_on(self.server, command.replace("curl", "curl -sf"))
            self.assertRegex(output, "cy|ok|# TYPE", command)

    def test_a_backup_is_restored(self):
        def localise(commands):
            commands = re.sub(r"/var/backups/noughts-.*\.db", "backup.db", commands)
            return "systemctl() { :; }\n" + commands

        self.finish(localise(block(HOSTING, "noughtsctl backup")))
        self.finish(block(HOSTING, "player add"))
        self.server.stop()
        self.assertIn("restored 1 match", self.finish(localise(block(HOSTING, "ctl restore"))))
        self.assertNotIn("ann", self.finish("noughtsctl player list"))

    def test_the_examples_of_noughtsctl(self):
        self.assertIn("1 match", self.finish("".join(man_examples("noughtsctl.1"))))
        self.assertIn("ann", (self.folder / "ann.token").read_text())

    def test_the_query_of_the_storage_page(self):
        query = block("docs/storage.md", "sqlite3").split('"')[1]
        with database(self.state_dir) as connection:
            self.assertEqual([row[1] for row in connection.execute(query)], ["cy"])
