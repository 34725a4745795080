// A tournament: its progress or its winner, the standings, its live boards, and who met whom.

import { load, repeat } from "./api.js";
import { fill, html, note, panel, refill, table } from "./dom.js";
import { Feed } from "./feed.js";
import { describeTally, gameTitle, playerLink } from "./labels.js";
import { LiveBoards } from "./live_boards.js";
import { bracket, crossTable, describePoints, roundList } from "./pairings.js";
import { playLink } from "./play_link.js";

const TICK_MS = 1000;
const ROWS_A_COLUMN = 20;
const MOST_CROSSED = 24; // A wider cross table cannot be read.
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
    return [title, html("p", { class: "champion" }, html("small", {}, "Winner"), winner)];
  }
  const stage = html("div", { class: "stage-of" }, html("strong", {}, describeStage(tournament)));
  if (state === "running") {
    stage.append(html("progress", { value: progress.ended, max: progress.total || 1 }),
      html("span", {}, `${progress.ended} of ${progress.total} matches played`));
  } else if (state === "open") {
    stage.append(playLink("Enter", { tournament: name }),
      html("code", {}, `noughts play HOST --tournament ${name}`));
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
    html("span", {}, playerLink(one.name), one.withdrawn && html("small", {}, " withdrew")),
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

/** @param {Tournament} tournament */
function meetings(tournament) {
  const { format, entrants, pairings, round } = tournament;
  if (pairings.length === 0) return null;
  if (format === "knockout") return panel("Bracket", bracket(tournament));
  if (format !== "swiss" && entrants <= MOST_CROSSED) {
    return panel("Cross table", crossTable(tournament));
  }
  return panel(`Round ${round}`, roundList(pairings.filter((one) => one.round === round)));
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
    this.meetings = html("div");
    this.boards = new LiveBoards(view);
    this.layout = html("div", { class: "contest" },
      panel("Standings", this.standings),
      html("div", { class: "stack" }, this.boards.element, this.meetings));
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
    if (tournament.state === "finished") {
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
    refill(this.headline, ...headline(this.view, tournament));
    refill(this.standings, ...standingsTables(tournament.standings));
    refill(this.meetings, meetings(tournament));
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
