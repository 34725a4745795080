// A tournament: its progress or its winner, the standings, its live boards, and who met whom.

import { load, repeat } from "./api.js";
import { fill, html, note, panel, refill, table } from "./dom.js";
import { Feed } from "./feed.js";
import { describeTally, gameAddress, gameTitle, nameTag, playerLink } from "./labels.js";
import { LiveBoards } from "./live_boards.js";
import { bracket, crossTable, describePoints, roundList } from "./pairings.js";
import { playLink } from "./play_link.js";

const TICK_MS = 1000;
const ROWS_A_COLUMN = 20;
const MOST_CROSSED = 24; // A wider cross table cannot be read.
const MOST_LISTED = 100; // With more pairings, only the current round is listed.
const FLOOD_EVENTS = 400; // In a tick. Past this, the boards are sampled instead.

/** @type {Record<string, string>} */
const FORMATS = {
  "round-robin": "Round robin",
  swiss: "Swiss",
  knockout: "Knockout",
  gauntlet: "Gauntlet",
};

/** @param {TournamentSummary} tournament */
function describeStage({ state, round, rounds, winner, entrants }) {
  if (state === "open") return `Open for entries: ${entrants} so far`;
  if (state === "running") return `Round ${round} of ${rounds}`;
  return winner ? `${winner} won` : "Cancelled";
}

/**
 * @param {View} view
 * @param {TournamentSummary[]} tournaments
 */
export function tournamentList(view, tournaments) {
  return html("ol", { class: "tournaments" }, ...tournaments.map((one) =>
    html("li", {}, html("a", { href: `#/tournaments/${one.name}` },
      html("strong", {}, one.name), html("span", {}, describeStage(one)),
      html("small", {}, `${FORMATS[one.format]} · ${gameTitle(view, one.game)}`)))));
}

/** @param {View} view */
export function showTournaments(view) {
  document.title = "Tournaments · Noughts";
  const list = html("div");
  fill(view.root, panel("Tournaments", list));
  return repeat(TICK_MS, view.signal, async () => {
    /** @type {{tournaments: TournamentSummary[]}} */
    const { tournaments } = await load("tournaments?limit=200", view.signal);
    refill(list, tournaments.length ? tournamentList(view, tournaments) : note("There is none."));
  });
}

/**
 * @param {View} view
 * @param {Tournament} tournament
 */
function headline(view, tournament) {
  const { name, format, game, entrants, state, winner, progress } = tournament;
  const title = html("div", {}, html("h1", {}, name),
    html("p", {}, `${FORMATS[format]} · ${gameTitle(view, game)} · ${entrants} entrants`));
  if (winner) {
    const [best, next] = tournament.standings;
    const isLevel = format !== "knockout" && next !== undefined && next.points === best.points;
    const label = html("small", {}, isLevel ? "Winner on tie-breaks" : "Winner");
    return [title, html("p", { class: "champion" }, label, winner)];
  }
  const stage = html("div", { class: "stage-of" }, html("strong", {}, describeStage(tournament)));
  if (state === "running") {
    stage.append(html("progress", { value: progress.ended, max: progress.total || 1 }),
      html("span", {}, `${progress.ended} of ${progress.total} matches played`));
  }
  return [title, stage];
}

/**
 * In columns, so that a large field fits the width of a projector.
 * @param {TournamentStanding[]} standings
 */
function standingsTables(standings) {
  const rows = standings.map((one) => [
    one.rank,
    // A banned name is in brackets, and has no page.
    html("span", {}, one.name.startsWith("(") ? one.name : playerLink(one.name, nameTag(one.name)),
      one.withdrawn && html("small", {}, "withdrew")),
    describePoints(one.points),
    describeTally(one),
  ]);
  const height = Math.ceil(rows.length / Math.ceil(rows.length / ROWS_A_COLUMN));
  const tables = [];
  for (let top = 0; top < rows.length; top += height) {
    tables.push(table(["#", "Player", "Points", "W–L–T"], rows.slice(top, top + height)));
  }
  return tables.length ? tables : [note("Nobody has entered yet.")];
}

/**
 * @param {string} name
 * @param {NonNullable<Status["join"]>} join
 */
function entryHelp(name, join) {
  const { address } = gameAddress(join);
  /** @type {(label: string, command: string) => HTMLElement} */
  const way = (label, command) => html("p", {}, html("small", {}, label),
    html("code", {}, `${command} ${address} --tournament ${name}`));
  return panel("How to enter", html("div", { class: "join" },
    playLink("Enter from this browser", { tournament: name }),
    way("From a terminal", "noughts play"), way("With a bot", "noughts-bot")));
}

/**
 * @param {View} view
 * @param {Tournament} tournament
 */
function meetings({ join }, tournament) {
  const { name, format, entrants, pairings, round, state } = tournament;
  if (state === "open" && join) return [entryHelp(name, join)];
  if (pairings.length === 0) return [];
  if (format === "knockout") return [panel("Bracket", bracket(tournament))];
  if (format !== "swiss" && entrants <= MOST_CROSSED) {
    return [panel("Cross table", crossTable(tournament))];
  }
  const rounds = pairings.length > MOST_LISTED ? [round]
    : [...new Set(pairings.map((one) => one.round))].reverse();
  return rounds.map((listed) =>
    panel(`Round ${listed}`, roundList(pairings.filter((one) => one.round === listed))));
}

class TournamentPage {
  /**
   * @param {View} view
   * @param {string} name
   */
  constructor(view, name) {
    this.view = view;
    this.name = name;
    this.headline = html("section", { class: "panel headline" });
    this.standings = html("div", { class: "ranking" });
    this.meetings = html("div", { class: "stack meetings" });
    this.boards = new LiveBoards(view);
    this.layout = html("div", { class: "contest" },
      panel("Standings", this.standings), this.meetings, this.boards.element);
    this.events = 0;
    this.feed = new Feed("events", view.signal, {
      opened: () => this.boards.expectSnapshots(),
      changed: (match) => this.onChange(match),
    });
  }

  /** @param {Match} match */
  isOurs(match) {
    return (match.tournament || "").toLowerCase() === this.name.toLowerCase();
  }

  /** @param {Match} match */
  onChange(match) {
    if (this.isOurs(match)) this.boards.put(match);
    if (++this.events > FLOOD_EVENTS) this.feed.setWanted(false);
  }

  /** @param {Tournament} tournament */
  async showBoards(tournament) {
    this.events = 0;
    if (tournament.state !== "running") {
      this.boards.showOnly([]);
    } else if (this.feed.isOpen()) {
      this.boards.removeOld();
    } else {
      /** @type {MatchList} */
      const { matches } = await load("matches?state=live&limit=40", this.view.signal);
      this.boards.showOnly(matches.filter((match) => this.isOurs(match)));
    }
  }

  async tick() {
    /** @type {Tournament} */
    const tournament = await load(`tournaments/${this.name}`, this.view.signal);
    document.title = `${tournament.name} · Noughts`;
    if (!this.headline.isConnected) fill(this.view.root, this.headline, this.layout);
    this.layout.classList.toggle("large", tournament.entrants > ROWS_A_COLUMN);
    this.layout.classList.toggle("running", tournament.state === "running");
    refill(this.headline, ...headline(this.view, tournament));
    refill(this.standings, ...standingsTables(tournament.standings));
    refill(this.meetings, ...meetings(this.view, tournament));
    await this.showBoards(tournament);
  }
}

/**
 * @param {View} view
 * @param {string} name
 */
export function showTournament(view, name) {
  const page = new TournamentPage(view, name);
  return repeat(TICK_MS, view.signal, () => page.tick());
}
