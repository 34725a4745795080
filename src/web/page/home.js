// The front view: how to join, live boards, the leaderboard and recent results.

import { load, repeat } from "./api.js";
import { Tabs, figureList, fill, html, note, panel, refill } from "./dom.js";
import { Feed } from "./feed.js";
import { LiveBoards, pairing } from "./live_boards.js";
import { LOOPBACK, chosenGame, gameAddress, leaderTable, matchList } from "./labels.js";
import { playLink } from "./play_link.js";
import { showTournament, tournamentList } from "./tournament.js";

const TICK_MS = 1000;
const IDLE_TICKS = 10;
const LEADERS = 8;
const RESULTS = 6;
const TOURNAMENTS = 3;
const RESULTS_PER_PAIRING = 2;
const SEARCHED_RESULTS = 200;
const CROWDED_BOARDS = 20; // The grid has room for at least this many.
// Past this many events in a tick nobody could follow the moves, and reading them all would stall
// the browser and cost the server. The grid then shows a sample each tick until things calm down.
const FLOOD_EVENTS = 400;
const CALM_RESULTS = 3;
const CALM_TICKS = 5;

/** @param {Status["join"]} join */
function joinHelp(join) {
  if (!join) return [];
  const { host, address } = gameAddress(join);
  const ways = [
    ["From a terminal", `noughts play ${address}`],
    ["Or with netcat, then type help", `nc ${host} ${join.port}`],
  ];
  return ways.map(([label, command]) =>
    html("p", {}, html("small", {}, label), html("code", {}, command)));
}

/** @param {Status} status */
function emptyHelp({ join, played, play_refusal: refusal }) {
  const isLocal = join && LOOPBACK.test(join.host || "");
  return [
    html("img", { src: "page/icon.svg", alt: "" }),
    html("h3", {}, played ? "Nobody is playing right now" : "No matches yet"),
    note(join
      ? `${refusal ? "Play" : "Play here, or"} from a terminal or your own program at `
        + `${gameAddress(join).address}. Each board appears here as its match starts.`
      : "Each board appears here as its match starts."),
    isLocal && note(`Only this machine can join. To let others in, listen on :${join.port}.`),
  ];
}

/** @param {Match[]} matches */
function withoutRepeats(matches) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return matches.filter((match) => {
    const count = (counts.get(pairing(match)) || 0) + 1;
    counts.set(pairing(match), count);
    return count <= RESULTS_PER_PAIRING;
  });
}

class HomePage {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.boards = new LiveBoards(view);
    this.tabs = new Tabs(() => this.showLeaders());
    this.trouble = html("div");
    this.join = html("div", { class: "join" });
    this.figures = html("div");
    this.empty = html("div", { class: "empty" });
    this.leaders = html("div", { class: "leaders" });
    this.allLeaders = html("a", { href: "#/leaderboard" }, "Whole leaderboard");
    this.results = html("div");
    this.tournaments = html("div");
    this.events = 0;
    this.calmTicks = 0;
    this.listAge = IDLE_TICKS;
    this.played = 0;
    this.feed = new Feed("events", view.signal, {
      opened: () => this.boards.expectSnapshots(),
      changed: (match) => this.onChange(match),
    });
    this.tabs.choose(chosenGame(view));
    this.tabs.offer([...view.games.values()]);
    fill(view.root,
      this.trouble,
      html("div", { class: "split home" },
        html("section", { class: "stack", "aria-label": "Live matches" },
          html("div", { class: "panel banner" }, this.join, this.figures),
          this.boards.element, this.empty),
        html("div", { class: "stack" },
          this.tournaments,
          panel("Recent results", this.results, html("a", { href: "#/results" }, "All results")),
          panel("Leaderboard", this.tabs.element, this.leaders, this.allLeaders))));
  }

  /** @param {Match} match */
  onChange(match) {
    this.boards.put(match);
    if (match.state === "finished") this.listAge = IDLE_TICKS;
    if (++this.events <= FLOOD_EVENTS) return;
    this.calmTicks = 0;
    this.feed.setWanted(false);
  }

  async showLeaders() {
    const game = this.tabs.chosen;
    /** @type {{players: Leader[]}} */
    const { players } = await load(`leaderboard?game=${game}&limit=${LEADERS}`, this.view.signal);
    if (game !== this.tabs.chosen) return;
    refill(this.leaders, leaderTable(players));
    this.allLeaders.href = `#/leaderboard?game=${game}`;
  }

  /** The latest results, but so that no two players fill the list while there are others. */
  async loadResults() {
    /** @type {(limit: number) => Promise<MatchList>} */
    const latest = (limit) => load(`matches?order=ended&limit=${limit}`, this.view.signal);
    const few = (await latest(RESULTS)).matches;
    if (few.length < RESULTS || withoutRepeats(few).length === RESULTS) return few;
    const { matches } = await latest(SEARCHED_RESULTS);
    const chosen = [...new Set([...withoutRepeats(matches), ...matches])].slice(0, RESULTS);
    return matches.filter((match) => chosen.includes(match));
  }

  async showLists() {
    const matches = await this.loadResults();
    refill(this.results,
      matches.length ? matchList(this.view, matches) : note("No match has finished yet."));
    // Start on the game that is being played, and then hold still.
    if (!this.leaders.querySelector("table") && !chosenGame(this.view)) {
      this.tabs.choose(matches.length ? matches[0].game : [...this.view.games.keys()][0]);
    }
    await this.showLeaders();
    /** @type {{tournaments: TournamentSummary[]}} */
    const { tournaments } = await load(`tournaments?limit=${TOURNAMENTS}`, this.view.signal);
    refill(this.tournaments,
      tournaments.length > 0 && panel("Tournaments", tournamentList(this.view, tournaments)));
  }

  /** @param {Status} status */
  showStatus(status) {
    const trouble = "The server cannot save results, so no match may start. Its log says why.";
    const draining = "The server is draining: live matches go on, but no new one may start.";
    const notice = status.healthy ? status.draining && draining : trouble;
    refill(this.trouble, notice && html("p", { class: "notice", role: "alert" }, notice));
    refill(this.join, !status.play_refusal && playLink("Play here"), ...joinHelp(status.join));
    refill(this.figures, figureList(
      [["live", status.live_count], ["connected", status.connections], ["played", status.played]]));
    refill(this.empty, ...emptyHelp(status));
    const count = status.live_count.toLocaleString("en");
    const shown = this.boards.count();
    const isCrowded = shown >= CROWDED_BOARDS && status.live_count > shown;
    refill(this.boards.note,
      isCrowded && `Showing ${shown} of ${count} live matches. `,
      !this.feed.isWanted && "Play is too fast to follow, so the boards are sampled each second.");
  }

  async tick() {
    /** @type {Status} */
    const status = await load("status", this.view.signal);
    const results = status.played - this.played;
    this.played = status.played;
    this.events = 0;
    this.calmTicks = results <= CALM_RESULTS ? this.calmTicks + 1 : 0;
    if (this.calmTicks >= CALM_TICKS) this.feed.setWanted(true);
    if (this.feed.isOpen()) this.boards.removeOld();
    else this.boards.showOnly(status.live);
    this.showStatus(status);
    if (results !== 0 || ++this.listAge >= IDLE_TICKS) {
      this.listAge = 0;
      await this.showLists();
    }
  }
}

/** @param {View} view */
export async function showHome(view) {
  if (!view.join) return showTournament(view, "arena");
  document.title = "Noughts";
  const home = new HomePage(view);
  return repeat(TICK_MS, view.signal, () => home.tick());
}
