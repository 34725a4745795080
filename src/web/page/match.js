// One match: followed while it is live, stepped through at any time, and reviewed once it is over.

import { load, repeat } from "./api.js";
import { drawBoard } from "./board.js";
import { countdown, seatClock } from "./clocks.js";
import { button, fill, html, note, offerOneTabStop, panel, refill, svg } from "./dom.js";
import { Feed } from "./feed.js";
import {
  describeReview, describeState, describeTime, gameTitle, playerLink, seatTag, summarisedPly,
} from "./labels.js";
import { leadToPlay, playLink } from "./play_link.js";
import { drawReviewChart } from "./review_chart.js";

const POLL_MS = 2000;

const STEPS = [
  { key: "Home", label: "To the start", by: -Infinity, icon: "M2 2v8M10 2L5 6l5 4" },
  { key: "ArrowLeft", label: "Back", by: -1, icon: "M8 2L3 6l5 4" },
  { key: "ArrowRight", label: "Forward", by: 1, icon: "M4 2l5 4-5 4" },
  { key: "End", label: "To the end", by: Infinity, icon: "M10 2v8M2 2l5 4-5 4" },
];

class MatchPage {
  /**
   * @param {View} view
   * @param {Replay} replay
   * @param {number} shown How many moves the board shows; Infinity to keep up with the match.
   */
  constructor(view, replay, shown) {
    this.view = view;
    this.replay = replay;
    this.wanted = shown;
    /** @type {Review | null} */
    this.review = null;
    this.isLoading = false;
    this.isBehind = false;
    this.heading = html("h1", { class: "seats" });
    this.state = html("div", { id: "state" });
    this.about = html("div", { class: "about" });
    this.board = html("div", { class: "stage" });
    leadToPlay(this.board, replay.match.game);
    this.comment = html("p", { id: "comment", "aria-live": "polite" });
    this.verdict = html("div", { class: "stack" });
    this.moves = html("ol", { class: "moves" });
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Moves shown" });
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    this.buttons = STEPS.map(({ label, by, icon }) =>
      button({ "aria-label": label, title: label },
        svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: icon })),
        () => this.go(this.shown() + by)));
    document.addEventListener("keydown", (event) => this.onKey(event), { signal: view.signal });
    const [start, back, forward, end] = this.buttons;
    this.replayer = html("section", { class: "panel" }, this.board, this.comment,
      html("div", { class: "controls" }, start, back, this.slider, forward, end));
    fill(view.root, html("div", { class: "match-head" }, this.heading, this.state),
      html("div", { class: "split" }, this.replayer, html("div", { class: "stack" },
        this.verdict,
        panel(`Match ${replay.match.id}`, this.about,
          playLink("Play this game", { game: replay.match.game })),
        panel("Moves", this.moves, note("Step with the arrow keys; jump with Home and End.")))));
  }

  shown() {
    return Math.min(this.wanted, this.replay.match.moves.length);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const step = STEPS.find(({ key }) => key === event.key);
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof HTMLInputElement && event.target !== this.slider) return;
    event.preventDefault();
    this.go(this.shown() + step.by);
  }

  /** @param {number} shown */
  go(shown) {
    const { match } = this.replay;
    const isEnd = shown >= match.moves.length;
    this.wanted = isEnd ? Infinity : Math.max(shown, 0);
    this.drawPosition();
    const address = `#/matches/${match.id}${isEnd ? "" : `/${this.wanted}`}`;
    history.replaceState(history.state, "", address);
  }

  /**
   * For the buttons that a phone has far below the board.
   * @param {number} ply
   */
  showMove(ply) {
    this.go(ply + 1);
    this.replayer.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} ply */
  mistakeAt(ply) {
    const move = this.review && this.review.moves[ply];
    return move && move.text ? { text: move.text, better: move.better } : null;
  }

  drawPosition() {
    const { match, frames } = this.replay;
    const shown = this.shown();
    const mistake = this.mistakeAt(shown - 1);
    const hints = Object.fromEntries(!mistake ? [] : Object.entries(frames[shown - 1].view.legal)
      .filter(([, move]) => mistake.better.includes(move)));
    const isOpen = shown < match.moves.length || match.turn !== null;
    fill(this.board, drawBoard(frames[shown], { isOpen, hasEdges: true, hints }));

    const mover = shown % 2 ? match.first : match.second;
    const total = match.moves.length;
    const noted = match.move_notes && match.move_notes[shown - 1];
    const took = noted ? ` after ${noted.time_ms} ms` : "";
    const game = this.view.games.get(match.game);
    const choice = `${game ? game.move_noun : "move"} ${match.moves[shown - 1]}`;
    const played = `Turn ${shown} of ${total}: ${mover} played ${choice}${took}.`;
    fill(this.comment, shown ? played : "Before the first move.",
      noted && noted.comment ? html("code", {}, ` ${noted.comment}`) : null,
      mistake && html("strong", {}, `${mistake.text}.`));
    this.slider.max = String(match.moves.length);
    this.slider.valueAsNumber = shown;
    STEPS.forEach(({ by }, i) => {
      this.buttons[i].setAttribute("aria-disabled", String(shown === (by < 0 ? 0 : total)));
    });
    this.moves.querySelectorAll("button").forEach((move, ply) => {
      move.setAttribute("aria-pressed", String(ply === shown - 1));
    });
    offerOneTabStop(this.moves);
    this.drawReview();
  }

  drawReview() {
    if (!this.review) return;
    const ply = summarisedPly(this.review);
    refill(this.verdict, panel("Review",
      html("p", { id: "review" }, describeReview(this.review, this.replay.match)),
      ply !== null && button({}, "Show that move", () => this.showMove(ply)),
      this.review.moves.length > 0 && drawReviewChart(this.review, this.replay.match, this.shown(),
        (shown) => this.showMove(shown - 1))));
  }

  draw() {
    const { match } = this.replay;
    document.title = `${match.first} against ${match.second} · Noughts`;
    /** @param {Seat} seat */
    const player = (seat) => html("span", {},
      seatTag(match, seat, playerLink(match[seat])), seatClock(match, seat));
    refill(this.heading, player("first"), html("small", {}, "against"), player("second"));
    const { clock } = match;
    const game = this.view.games.get(match.game);
    refill(this.state,
      html("h3", {}, describeState(match)),
      clock && clock.running_since ? html("p", { class: "quiet" },
        countdown(clock.turn_ms, clock.running_since), " left for this move") : null,
      match.detail !== null && html("p", { class: "notice" }, match.detail),
      match.provisional && note("This board is a guess: cells may count from 0 or from 1."));
    const ended = match.ended_at ? `, ended ${describeTime(match.ended_at)}` : "";
    refill(this.about,
      html("h3", {}, gameTitle(this.view, match.game)),
      html("p", {}, `Started ${describeTime(match.started_at)}${ended}`),
      match.tournament !== null && html("p", {}, `Round ${match.round} of `,
        html("a", { href: `#/tournaments/${match.tournament}` }, match.tournament)),
      game ? note(game.summary) : null);
    refill(this.moves, ...match.moves.map((move, ply) => {
      const classes = `${ply % 2 ? "second" : "first"} ${this.mistakeAt(ply) ? "mistake" : ""}`;
      return html("li", {}, button({ class: classes }, move, () => this.showMove(ply)));
    }));
    this.drawPosition();
  }

  /** A review of a live match would coach its players, so it waits for the end. */
  async loadReview() {
    const { match } = this.replay;
    if (match.turn || this.review) return;
    refill(this.verdict, panel("Review", note("Looking at each move. This takes a few seconds.")));
    this.review = await load(`matches/${match.id}/review`, this.view.signal);
    this.draw();
  }

  /** However many moves arrive meanwhile, one request is under way at a time. */
  async catchUp() {
    this.isBehind = true;
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      while (this.isBehind) {
        this.isBehind = false;
        const replay = await load(`matches/${this.replay.match.id}/replay`, this.view.signal);
        if (JSON.stringify(replay.match) === JSON.stringify(this.replay.match)) continue;
        this.replay = replay;
        this.draw();
        await this.loadReview();
      }
    } finally {
      this.isLoading = false;
    }
  }
}

/**
 * @param {View} view
 * @param {string} id
 * @param {string} [shown]
 */
export async function showMatch(view, id, shown) {
  const replay = await load(`matches/${id}/replay`, view.signal);
  const page = new MatchPage(view, replay, shown ? Number(shown) : Infinity);
  page.draw();
  await page.loadReview();
  if (replay.match.state === "finished") return;
  const feed = new Feed(`events?match=${id}`, view.signal, {
    opened: () => {},
    // The poll below meets the same failure, and reports it.
    changed: () => page.catchUp().catch(() => {}),
  });
  await repeat(POLL_MS, view.signal, async () => {
    feed.setWanted(page.replay.match.state === "live");
    if (feed.isWanted && !feed.isOpen()) await page.catchUp();
  });
}
