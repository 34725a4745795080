"""The page in use: finding things, staying true, keeping one's place, and tournaments."""

from browser import set_screen
from fixtures import FIRST_WINS
from harness import eventually, fetch, run
from page_case import PageTest

PHONE, PROJECTOR = (390, 700), (1920, 1080)

# The least size of any text that shows, apart from that within drawings.
LEAST_FONT = """
const texts = [...document.querySelectorAll('body *:not(svg *)')].filter(one =>
    one.getClientRects().length && [...one.childNodes].some(child => child.data?.trim()));
return Math.min(...texts.map(one => parseFloat(getComputedStyle(one).fontSize)));
"""


class PageUse(PageTest):
    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def boxes(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(one => one.getBoundingClientRect().toJSON())",
            selector,
        )

    def is_in_sight(self, selector):
        boxes, height = self.boxes(selector), self.script("return innerHeight")
        return bool(boxes) and all(0 <= box["top"] and box["bottom"] <= height for box in boxes)

    def colour(self, selector):
        script = "return getComputedStyle(document.querySelector(arguments[0])).color"
        return self.script(script, selector)

    def type(self, selector, text):
        self.see(selector)
        self.browser.find_element("css selector", selector).send_keys(text)

    def test_anyone_can_be_found_and_has_a_rank(self):
        self.server = self.daemon("--dialect", "digits1")
        for number in range(5):
            self.finish(first=f"ann{number}", second=f"bob{number}")
        self.begin("5", "Bobby", "cy")
        client = self.connect(self.server.port).socket
        client.sendall(b"bobcat")
        client.recv(100)
        client.sendall(b"?")
        client.recv(100)
        self.visit()
        self.count(".leaders tbody tr", 8)
        self.type("#search", "BOB\n")
        self.count(".players tbody tr", 7)
        self.type("#search", "4")
        self.count(".players tbody tr", 1)
        self.click(".players a")
        self.see(".rank", "#10")
        self.click(".rank")
        self.count(".leaders tbody tr", 10)
        self.assertEqual(self.texts(".leaders [aria-current]"), ["bob4"])

    def test_results_go_by_their_end_and_can_be_filtered(self):
        slow = self.begin("1 2 5 3", "cy", "di")
        self.finish("1 3 2 3", game="eight")
        self.move(slow, "9")
        slow[0].expect("over")
        self.visit()
        self.count(".results li", 2)
        self.assertIn("cy won", self.texts(".results li")[0])
        shown = self.script("return document.querySelector('.results time').dateTime")
        self.assertEqual(shown, self.server.get("/matches/1")["ended_at"])
        self.click("nav [href$=results]")
        self.type("#player", "BOB\n")
        self.see(".long-list", "The Game of Eight")
        self.count(".results li", 1)
        self.assertEqual(self.script("return document.activeElement.id"), "player")
        self.type("#game", "Tic")
        self.see(".long-list", "No finished match fits")
        for query, number in [("to=2020-01-01", 0), ("from=2020-01-01&game=tictactoe", 1)]:
            self.visit(f"#/results?{query}")
            self.see(".long-list", "cy won" if number else "No finished match fits")
            self.count(".results li", number)

    def test_a_result_stays_up_before_the_rematch_takes_its_place(self):
        players = self.begin("1 2 5 3")
        self.visit()
        self.see(".card", "ann to move")
        self.script(
            "window.seen = {};"
            "new MutationObserver(() => seen[document.querySelector('.card').hash] = "
            "performance.now()).observe(document.querySelector('.card'), {childList: true})"
        )
        self.move(players, "9")
        for player in players:
            player.expect("over")
            player.send("again")
        self.see(".card[href$='/2']", "ann to move")
        self.count(".card", 1)
        seen = self.script("return seen")
        self.assertGreater(seen["#/matches/2"] - seen["#/matches/1"], 500)

    def test_a_forfeit_is_told_as_what_it_was_and_the_sign_of_the_connection_stays_true(self):
        self.expected_complaint = "network"
        tim, _ = self.begin("5 2", "tim", "uma")
        tim.send("resign")
        self.visit("#/matches/1")
        self.see("#state", "uma won: tim resigned")
        self.see("#review")
        self.assertEqual(self.texts("#review, #review + button"), ["uma won: tim resigned."])
        self.server.close()
        self.see("#link", "reconnecting")

    def test_a_players_list_stays_true_after_older_matches(self):
        for _ in range(10):
            self.finish()
        ann, _ = self.begin("5 1")
        self.visit("#/players/ann")
        self.see(".results", "ann to move")
        self.click(".caption button")
        self.count(".results li", 11)
        ann.send("resign")
        self.see(".results", "bob won: ann resigned")
        self.count(".results li", 11)

    def test_the_keyboard_reaches_the_results_soon_and_keeps_its_focus(self):
        self.finish()
        for number in range(12):
            self.begin("", f"cy{number}", f"di{number}")
        self.visit()
        self.count(".card", 12)
        self.see(".leaders a")
        for _ in range(14):
            self.press("TAB")
            if self.script("return document.activeElement.matches('.results a')"):
                break
        else:
            self.fail("the results are over 14 Tabs away")
        focused = self.browser.switch_to.active_element
        for number in range(7):
            self.finish(first=f"ed{number}")
        self.see(".results", "ed6 won")
        self.assertEqual(self.browser.switch_to.active_element, focused)
        self.assertIn("ann won", focused.text)
        self.script("document.querySelector('.card').focus()")
        self.press("RIGHT")
        self.assertIn("cy1", self.browser.switch_to.active_element.text)

    def test_a_phone_shows_the_move_and_back_returns_to_the_place(self):
        self.finish(FIRST_WINS)
        for number in range(12):
            self.begin("", f"cy{number}", f"di{number}")
        set_screen(self.browser, *PHONE)
        self.visit()
        self.see(".leaders a")
        self.count(".card", 4)
        self.assertLess(self.boxes(".leaders")[0]["top"], 2 * PHONE[1])
        self.click(".live .more")
        self.count(".card", 12)
        self.script("document.querySelector('.results').scrollIntoView()")
        top = self.script("return scrollY")
        self.assertGreater(top, PHONE[1])
        self.click(".results a")
        self.see("#review + button")
        self.script("document.querySelector('#review').scrollIntoView()")
        self.assertFalse(self.is_in_sight(".stage"))
        self.click("#review + button")
        self.assertTrue(self.is_in_sight(".stage"))
        self.browser.back()
        eventually(lambda: self.script("return scrollY") == top, "the same place")
        self.count(".card", 12)

    def test_clocks_run_and_a_dropped_player_is_away(self):
        ann, _ = self.pair(self.server, terms="clock=5m+0s")
        self.visit()
        self.see(".card .first .clock", "4:")
        earlier = self.texts(".card .clock")
        eventually(lambda: self.texts(".card .clock")[0] < earlier[0], "ann's clock to run down")
        self.assertEqual(self.texts(".card .clock")[1], "5:00")
        ann.close()
        self.see(".card.away", "ann is away")
        self.click(".card")
        self.see("#state", "ann is away")
        self.count("h1 .clock", 2)
        self.join(self.server, "ann", f"resume={ann.welcome['resume']}")
        self.see("#state", "ann to move")

    def test_a_projector_shows_twenty_boards_that_hold_still_and_can_be_read(self):
        set_screen(self.browser, *PROJECTOR)
        self.finish()
        first, _ = self.begin("", "s" * 28 + "0017", "s" * 28 + "0018")
        second, _ = self.begin("5 1", "cy", "di")
        self.visit()
        self.count(".card", 2)
        self.see(".leaders a")
        places = self.boxes(".card")
        for number in range(18):
            self.begin("", f"ed{number}", f"flo{number}", "gomoku" if number == 0 else "eight")
        self.count(".card", 20)
        self.assertEqual(self.boxes(".card")[:2], places)
        self.assertTrue(self.is_in_sight(".card"))
        self.assertGreaterEqual(self.script(LEAST_FONT), 16)
        ends = ".card:first-child .seats .name > :last-child"
        self.assertEqual(self.texts(ends), ["0017", "0018"])
        self.assertLess(max(box["right"] for box in self.boxes(ends)), places[0]["right"])

        first.send("quit")
        second.send("resign")
        self.see(".card.aborted", "Aborted")
        self.see(".card.over", "di won: cy resigned")
        self.assertNotEqual(self.colour(".aborted strong"), self.colour(".aborted + .over strong"))
        places = self.boxes(".card")[2:]
        self.count(".card", 18)
        self.assertEqual(self.boxes(".card"), places)

    def test_the_chosen_game_is_remembered_and_a_better_number_is_named(self):
        self.finish()
        self.finish("3 2 1 3", game="eight")
        self.finish()
        self.visit()
        self.see(".tabs [aria-pressed=true]", "Tic-tac-toe")
        self.click(".tabs [value=connect4]")
        self.browser.refresh()
        self.see(".results li")
        self.see(".tabs [aria-pressed=true]", "Connect Four")
        self.visit("#/matches/2")
        self.click("#review + button")
        self.assertEqual(self.texts(".stage .hint"), ["2"])

    def check_winner(self, tournament):
        self.see(".champion", tournament["winner"])
        names = [row["name"] for row in tournament["standings"]]
        self.assertEqual(self.texts(".ranking a"), names)
        self.assertTrue(self.is_in_sight(".ranking tr, .pairing, .cross tr"))
        self.assertGreaterEqual(self.script(LEAST_FONT), 16)

    def test_a_knockout_of_sixteen_goes_from_entries_to_its_winner(self):
        set_screen(self.browser, *PROJECTOR)
        order = "noughtsctl", "--state-dir", self.server.state_dir, "tournament"
        run(*order, "create", "cup", "--game=tictactoe", "--format=knockout", "--matches=1")
        self.visit()
        self.click(".tournaments a")
        self.see(".join", f"noughts play {self.server.address} --tournament cup")
        players = {f"bot{n}": self.join(self.server, f"bot{n}") for n in range(16)}
        for player in players.values():
            player.send("join cup")
            player.expect("joined")
        run(*order, "start", "cup")
        self.see(".headline", "Round 1 of 4")
        self.count(".card", 8)
        self.count(".pairing.now", 8)
        self.assertTrue(self.is_in_sight(".card, .pairing, .ranking tr"))
        resigned = set()

        def has_winner():
            for match in self.server.get("/matches?state=live")["matches"]:
                if match["id"] not in resigned:
                    resigned.add(match["id"])
                    players[match["second"]].send("resign")
            return self.server.get("/tournaments/cup")["winner"]

        eventually(has_winner, "a winner")
        self.check_winner(self.server.get("/tournaments/cup"))
        self.count(".pairing .won", 15)

    def test_an_arena_shows_its_one_ranking(self):
        set_screen(self.browser, *PROJECTOR)
        bots = [f"--bot=bot{n}={'best' if n == 9 else 'random'}" for n in range(16)]
        flags = "--game=tictactoe", "--matches=2", "--jobs=1", "--http=127.0.0.1:0", "--stay"
        arena = self.start("noughts-arena", *bots, *flags)
        url = arena.expect(r"serving HTTP on (http://[^/\s]+)/")[1]
        arena.expect("still serving")
        self.browser.get(f"{url}/#/leaderboard")
        self.check_winner(fetch(f"{url}/tournaments/arena").json)
        self.count(".cross td a", 16 * 15)
        self.count(".play-link", 0)
