"""A person at the page, with a mouse, a finger and a keyboard, in either browser."""

import json
import os
import signal

from harness import PATIENCE, ProgramTest, eventually
from nginx import start_nginx

KEYS = {"Enter": "\ue007", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}
OPEN_CELL = "[role=gridcell][aria-disabled=false]"
SHOWN = """
const shown = () =>
  [...document.querySelectorAll(arguments[0])].filter((one) => one.getClientRects().length);
const textOf = (one) => one.value || one.textContent;
"""
WAIT = SHOWN + """
const [, text, patience, done] = arguments;
const deadline = Date.now() + patience;
(function look() {
  const one = shown().find((each) => textOf(each).includes(text));
  if (!one) return Date.now() < deadline ? setTimeout(look, 30) : done(null);
  %s
  const {x, y, width, height} = one.getBoundingClientRect();
  done([x + width / 2, y + height / 2].map(Math.round));
})();
"""


class PlayTest(ProgramTest):
    """A subclass sets .browser."""

    def setUp(self):
        self.server = self.daemon()
        self.url = f"{self.server.url}/"
        self.pointer = "mouse"
        self.browser.set_script_timeout(2 * PATIENCE)

    def tearDown(self):
        self.browser.get("about:blank")

    def restart(self):
        old = self.server
        self.assertEqual(old.stop(signal.SIGTERM), 0)
        self.see("#link", "reconnecting")
        ports = "--listen", old.address, "--http", old.http_address
        self.server = self.daemon(*ports, state_dir=old.state_dir)

    def terminal(self, *flags):
        """bob, at `noughts play`."""
        home = str(self.temp_dir())
        environment = {**os.environ, "HOME": home, "XDG_STATE_HOME": home}
        return self.start("noughts", "play", self.server.address, "--name", "bob", *flags,
                          env=environment)

    def visit(self, fragment="#/play"):
        self.browser.get(self.url + fragment)

    def texts(self, selector):
        return self.browser.execute_script(f"{SHOWN} return shown().map(textOf)", selector)

    def see(self, selector, text="", then=""):
        """Waits in the page, which costs far less than asking it over and over."""
        found = self.browser.execute_async_script(WAIT % then, selector, text, PATIENCE * 1000)
        if not found:
            self.fail(f"no {text!r} in {selector}; the page says {self.texts('body')}")
        return found

    def act(self, kind, actions, **more):
        source = {"type": kind, "id": str(more or kind), "actions": actions, **more}
        self.browser.execute("actions", {"actions": [source]})

    def click(self, selector):
        """Whatever is drawn at the middle of the element gets the click."""
        places = [None, self.see(selector, then="one.scrollIntoView({block: 'nearest'});")]
        while places[-1] != places[-2]:  # A page that is still being drawn moves things.
            places.append(self.see(selector, then="one.scrollIntoView({block: 'nearest'});"))
        x, y = places[-1]
        steps = [{"type": "pointerMove", "x": x, "y": y, "duration": 0}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", steps, parameters={"pointerType": self.pointer})

    def press(self, *keys):
        kinds = "keyDown", "keyUp"
        self.act("key", [{"type": k, "value": KEYS.get(key, key)} for key in keys for k in kinds])

    def type(self, field, text):
        """The form is filled in by script, since each real key or click costs a frame."""
        self.see(f"[name={field}]", then=f"one.focus(); one.value = {json.dumps(text)};")

    def choose(self, field, value):
        self.see(f"[name={field}][value={value}]", then="one.click();")

    def ask_for(self, opponent, game=None, name="ann", **selected):
        """Fills in the form, but does not send it."""
        self.type("name", name)
        self.choose("opponent", opponent)
        if game:
            self.choose("game", game)
        for field, value in selected.items():
            self.type(field, value)

    def submit(self):
        self.see(".play-form > button", then="one.click();")

    def play(self, cell):
        self.click(f'{OPEN_CELL}[aria-label^="{cell},"]')

    def see_series(self, played, wins, losses, ties):
        figures = [str(number) for number in (played, wins, losses, ties)]
        eventually(lambda: self.texts(".play-match .stack dd") == figures, f"the figures {figures}")


class WholeMatches:
    """What every browser must do."""

    def test_a_series_against_a_terminal_outlasts_a_reload_and_a_restart(self):
        self.visit("")
        self.see("main", "Nobody has a rating")
        self.click("#play")
        self.ask_for("anyone", clock="10m+5s", seat="first")
        self.submit()
        self.see("h1", "Waiting for an opponent")
        bob = self.terminal("--vs", "anyone", "--clock", "10m+5s")
        self.play("1")
        bob.type("4")
        self.see("#news", "bob played 4. Your turn.")
        self.assertEqual(len(self.texts(".play-seats .clock")), 2)
        self.browser.refresh()
        self.play("2")
        bob.expect("plays 2")
        self.restart()
        bob.type("5")
        self.play("3")
        self.see("h1", "You won")
        self.see("#review", "bob's first move, cell 4, lost the match")
        self.see_series(1, 1, 0, 0)

        bob.expect("You lose")
        bob.type("y")
        self.see("#play-state", "bob wants a rematch")
        self.click("#rematch")
        self.play("5")
        self.click("#resign")
        self.click("#give-up")
        self.see("#play-state", "You lostann resigned")
        self.see_series(2, 1, 1, 0)
        bob.type("9")
        bob.type("n")
        self.see("#play-state", "bob has left")

    def test_a_challenge_is_played_by_keyboard_through_nginx_under_a_path(self):
        self.url = "http://%s:%d/games/noughts/" % start_nginx(self, self.server, "/games/noughts")
        self.visit()
        self.ask_for("nobody")
        self.submit()
        self.see("#idle", "You are here as ann")
        bob = self.terminal("--vs", "ann", "--game", "connect4", "--seat", "second")
        self.see(".challenge", "bob challenges you to Connect Four")
        self.click(".challenge .primary")
        for turn, keys in enumerate([("Left", "Enter"), ("Up", " "), ("3",), ("Enter",)]):
            if turn == 2:
                self.restart()
            if turn > 0:
                self.see(f"[aria-label='column 7, row {7 - turn}, O, last move']")
            self.see(OPEN_CELL)
            self.press(*keys)
            bob.type("7")
        self.see("#news", "You played 3. You won.")
        bob.expect("You lose")
        # The review's arrival moves the link.
        self.see("#review", "bob's first move, column 7")
        self.click(".play-match a[href^='#/matches/1']")
        self.see("#state", "ann won")
