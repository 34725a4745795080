// The match that is being played: the board, the clocks, and afterwards the result and what next.

import { NotFound, load } from "./api.js";
import { countdown, seatClock } from "./clocks.js";
import { button, figureList, fill, html, note, panel, refill } from "./dom.js";
import { describeReview, describeState, gameTitle, seatTag, summarisedPly } from "./labels.js";
import { PlayBoard } from "./play_board.js";

/** @typedef {import("./play_client.js").PlayClient} PlayClient */

const LONG_TURN_MS = 300000;
const UNRATED = "This match is unrated: the built-in bot had too little time to play its best.";

/** @type {Record<string, string>} */
const RESULTS = { win: "Won against", loss: "Lost to", tie: "Tied with", none: "Aborted, against" };

/**
 * How the match stands for the player, in a few words.
 * @param {Match} match
 * @param {Seat} seat
 */
export function headline(match, seat) {
  if (match.turn) return match.turn === seat ? "Your turn" : `${match[match.turn]} to move`;
  if (match.winner) return match.winner === seat ? "You won" : "You lost";
  return match.reason === "aborted" ? "The match was aborted" : "It is a tie";
}

/**
 * What the headline leaves out: who is away, or how the match ended if not on the board.
 * @param {Match} match
 */
export function explanation(match) {
  if (match.reason === "aborted") return "It counts for nobody.";
  const isPlain = match.turn ? !(match.away && match.away.length) : match.reason === "rules";
  return isPlain ? "" : `${describeState(match).replace(/^\S+ won: /, "")}.`;
}

/**
 * A tournament's next match starts at once, so the result before it stays until the player moves.
 * @param {PlayClient} client
 */
export function describeLastResult({ board, saved: { match, results: [last] } }) {
  if (!board || !match || !last || !board.tournament || last.id === board.id) return "";
  const hasMoved = board.moves.length > (match.seat === "first" ? 0 : 1);
  return hasMoved ? "" : `Last match: ${RESULTS[last.result].toLowerCase()} ${last.opponent}.`;
}

/** @param {PlayClient} client */
function describePacedMove({ turn, board }) {
  const isKeptBack = turn && turn.sent && board && board.clock && !board.clock.running_since;
  return isKeptBack ? `Your move, ${turn.sent}, will be played in a moment.` : "";
}

/** @param {PlayClient} client */
export function describeRematch({ rematch, saved: { match } }) {
  const opponent = match ? match.opponent : "";
  return {
    "": "",
    asked: `Waiting for ${opponent} to agree.`,
    offered: `${opponent} wants a rematch.`,
    left: `${opponent} has left the series.`,
    ended: "",
  }[rematch];
}

/**
 * The server's limit on one move holds beside the match's clock, and may run out first.
 * @param {Match} match
 * @param {Seat} seat
 */
function turnLimit({ clock, turn }, seat) {
  const left = clock && (seat === "first" ? clock.first_ms : clock.second_ms);
  if (!clock || turn !== seat || !left || clock.turn_ms >= Math.min(left, LONG_TURN_MS)) return [];
  return [" For this move: ", countdown(clock.turn_ms, clock.running_since)];
}

export class PlayMatch {
  /**
   * @param {View} view
   * @param {PlayClient} client
   */
  constructor(view, client) {
    this.view = view;
    this.client = client;
    /** @type {PlayBoard | null} */
    this.board = null;
    this.shownId = 0;
    this.advice = "";
    this.isResigning = false;
    /** @type {Review | null} */
    this.review = null;
    this.isReviewAsked = false;
    this.seats = html("div", { class: "play-seats" });
    this.state = html("div", { id: "play-state" });
    this.stage = html("div");
    this.actions = html("div", { class: "actions" });
    this.side = html("div", { class: "stack" });
    this.element = html("div", { class: "split play-match" },
      html("section", { class: "panel" }, this.seats, this.state, this.stage, this.actions),
      this.side);
  }

  focus() {
    if (this.board) this.board.focus();
  }

  /** @param {Match} match */
  begin(match) {
    Object.assign(this,
      { shownId: match.id, isResigning: false, review: null, isReviewAsked: false });
    this.board = new PlayBoard(match, {
      played: (move) => this.client.move(move),
      advised: (text) => {
        this.advice = text;
        this.client.tell(text);
        this.draw();
      },
    });
    fill(this.stage, this.board.element);
    return this.board;
  }

  /** @param {boolean} isResigning */
  askToResign(isResigning) {
    this.isResigning = isResigning;
    this.draw();
  }

  /** @param {Match} match */
  buttons(match) {
    const { client } = this;
    if (match.turn && !this.isResigning) {
      return [button({ id: "resign" }, "Resign", () => this.askToResign(true))];
    }
    if (match.turn) {
      return [button({}, "Keep playing", () => this.askToResign(false)),
        button({ id: "give-up" }, "Yes, resign", () => client.resign())];
    }
    if (client.saved.tournament) return [note("Your next match starts by itself.")];
    const rematch = client.rematch === "asked"
      ? button({ id: "rematch" }, "Cancel the rematch", () => client.cancel())
      : button({ id: "rematch", class: "primary" }, "Rematch", () => client.again());
    return [!match.tournament && rematch,
      button({ id: "new-match" }, "New match", () => client.leaveSeries())];
  }

  /**
   * Only a solved game's review comes at once. The others take a search, so they wait to be asked.
   * @param {Match} match
   */
  async loadReview({ id, game }) {
    const rules = this.view.games.get(game);
    if (this.isReviewAsked || !rules || !rules.solved) return;
    this.isReviewAsked = true;
    const review = await load(`matches/${id}/review`, this.view.signal).catch((error) => error);
    if (id !== this.shownId || review instanceof NotFound) return;
    this.review = review;
    this.draw();
  }

  /** @param {Match} match */
  reviewPanel(match) {
    const { review } = this;
    const ply = review && summarisedPly(review);
    return panel("Review", review && html("p", { id: "review" }, describeReview(review, match)),
      html("a", { href: `#/matches/${match.id}${ply === null ? "" : `/${ply + 1}`}` },
        ply === null ? "Go through the moves" : "Show that move"));
  }

  /** @param {Match} match */
  sidePanels(match) {
    const { stats, saved: { results } } = this.client;
    const game = this.view.games.get(match.game);
    const earlier = results.filter(({ id }) => id !== match.id);
    /** @type {[string, number][]} */
    const figures =
      stats ? ["played", "wins", "losses", "ties"].map((key) => [key, +stats[key]]) : [];
    return [
      !match.turn && this.reviewPanel(match),
      stats && stats.played !== "0" && panel("This series", figureList(figures),
        stats.last !== "none" && !match.turn && note(`${stats.last} made the last move.`)),
      panel(gameTitle(this.view, match.game), game ? html("p", {}, game.summary) : null,
        html("p", { class: "quiet keys" }, "Arrow keys choose a cell, and Enter plays it."),
        match.tournament && html("a", { href: `#/tournaments/${match.tournament}` },
          `Standings of ${match.tournament}`)),
      earlier.length > 0 && panel("Earlier", html("ol", { class: "earlier" },
        ...earlier.map(({ id, opponent, result }) => html("li", {},
          html("a", { href: `#/matches/${id}` }, `${RESULTS[result]} ${opponent}`))))),
    ];
  }

  /**
   * @param {Match} match
   * @param {Seat} own
   */
  drawSeats(match, own) {
    const { clock, turn } = match;
    /** @type {Seat[]} */
    const seats = ["first", "second"];
    refill(this.seats, ...seats.map((seat) => html("div", { class: seat === turn ? "moving" : "" },
      html("span", {}, seatTag(match, seat), seat === own && html("small", {}, "you")),
      seatClock(match, seat)
        || (clock && seat === turn ? countdown(clock.turn_ms, clock.running_since) : null))));
  }

  draw() {
    const { client } = this;
    const { board: match, saved: { match: seating } } = client;
    if (!match || !seating) return;
    const isNew = match.id !== this.shownId;
    const board = !isNew && this.board || this.begin(match);
    if (!client.canMove()) this.advice = "";
    board.show(match, client.canMove());
    this.drawSeats(match, seating.seat);
    const second = [this.advice, describePacedMove(client) || describeLastResult(client),
      explanation(match), match.why_unrated && UNRATED, !match.turn && describeRematch(client)];
    refill(this.state, html("h1", {}, headline(match, seating.seat)),
      html("p", {}, second.filter(Boolean).join(" "), ...turnLimit(match, seating.seat)));
    const hadFocus = this.actions.contains(document.activeElement);
    refill(this.actions, ...this.buttons(match));
    refill(this.side, ...this.sidePanels(match));
    if (isNew || hadFocus && !this.actions.contains(document.activeElement)) board.focus();
    if (!match.turn) this.loadReview(match);
  }
}
