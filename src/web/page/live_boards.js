// The grid of live boards. Cards keep their places and their size, whatever comes and goes, and
// each is drawn at most once a frame.

import { drawBoard } from "./board.js";
import { countdown, seatClock } from "./clocks.js";
import { arrowsMoveFocus, button, fill, html, offerOneTabStop } from "./dom.js";
import { describeState, gameTitle, nameTag, seatTag } from "./labels.js";
import { recall, remember } from "./memory.js";

const MOST_CARDS = 40;
const PHONE_CARDS = 4; // As in live_boards.css.
const RESULT_HELD_MS = 3000; // Even if another match waits for its place.
const RESULT_SHOWN_MS = 6000;
const SNAPSHOTS_MS = 1000; // How long a new feed may take to tell of every live match.
const SPARSE_MS = 30000; // How long most places may stay empty before the boards close up.

/**
 * A place in the grid. `next` waits for it while a result is held.
 * @typedef {{match: Match | null, next: Match | null, element: HTMLAnchorElement,
 *   isStale: boolean, shownAt: number, heardAt: number}} Card
 */

/** @param {Match} match */
export function pairing(match) {
  return [match.game, ...[match.first, match.second].sort()].join();
}

/**
 * On one line, so as not to hide the board.
 * @param {string} name
 * @param {string} words
 */
function shortCaption(name, words) {
  return html("strong", { class: "one-line" }, nameTag(name), html("span", {}, ` ${words}`));
}

/** @param {Match} match */
function caption(match) {
  const { turn, away, clock } = match;
  if (match.reason === "rules" && match.winner) return shortCaption(match[match.winner], "won");
  if (turn && away && away.length === 1) return shortCaption(match[away[0]], "is away");
  if (!turn || !clock || (away && away.length)) return html("strong", {}, describeState(match));
  if (clock.first_ms !== undefined) {
    return html("span", { class: "clocks" },
      html("span", { class: "unseen" }, describeState(match)),
      seatTag(match, "first", seatClock(match, "first")),
      seatTag(match, "second", seatClock(match, "second")));
  }
  return html("span", { class: "turn" }, nameTag(match[turn]), html("span", {}, " to move"),
    clock.running_since !== null && countdown(clock.turn_ms, clock.running_since));
}

/** @param {Match} match */
function cardClass({ turn, away, reason, winner }) {
  if (turn) return away && away.length ? "card away" : "card";
  if (winner) return "card over";
  return reason === "aborted" ? "card over aborted" : "card over tied";
}

export class LiveBoards {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.grid = arrowsMoveFocus(html("div", { class: "live-boards" }));
    this.size = button({ class: "size" }, "", () => {
      remember("boards", this.element.classList.toggle("enlarged") ? "large" : "small");
      this.drawButtons();
    });
    this.more = button({ class: "more" }, "", () => {
      view.place.showsAllBoards = !view.place.showsAllBoards;
      this.drawButtons();
    });
    this.note = html("span", { id: "note", class: "quiet" });
    this.element = html("div", { class: recall("boards") === "large" ? "live enlarged" : "live" },
      this.grid, html("p", { class: "caption" }, this.note, this.size, this.more));
    /** @type {Card[]} */
    this.cards = [];
    this.isDrawDue = false;
    this.connectedAt = 0;
    this.denseAt = 0;
    this.drawButtons();
  }

  count() {
    return this.cards.filter((card) => card.match).length;
  }

  /**
   * Its own card; else that of the same players' last match; else an empty place or a new one;
   * else any whose match is over. A tournament's next round takes the places of the last.
   * @param {Match} match
   * @returns {Card | undefined}
   */
  cardFor(match) {
    /** @type {(isWanted: (latest: Match) => boolean) => Card | undefined} */
    const find = (isWanted) => this.cards.find((card) => {
      const latest = card.next || card.match;
      return latest !== null && isWanted(latest);
    });
    const own = find((latest) => latest.id === match.id);
    if (own || !match.turn) return own;
    /** @param {Match} other */
    const isSameContest = (other) => !!match.tournament && other.tournament === match.tournament;
    return find((latest) => !latest.turn && pairing(latest) === pairing(match)) ||
      find((latest) => !latest.turn && isSameContest(latest)) ||
      this.emptyCard() || find((latest) => !latest.turn);
  }

  /** @returns {Card | undefined} */
  emptyCard() {
    const empty = this.cards.find((card) => !card.match);
    if (empty || this.cards.length >= MOST_CARDS) return empty;
    const element = html("a");
    const card = { match: null, next: null, element, isStale: true, shownAt: 0, heardAt: 0 };
    this.cards.push(card);
    this.grid.append(element);
    return card;
  }

  /**
   * @param {Card} card
   * @param {Match | null} match
   */
  show(card, match) {
    Object.assign(card, { match, next: null, isStale: true, shownAt: performance.now() });
    if (!this.isDrawDue) requestAnimationFrame(() => this.draw());
    this.isDrawDue = true;
  }

  /** @param {Match} match */
  put(match) {
    const card = this.cardFor(match);
    if (!card) return;
    card.heardAt = performance.now();
    const isResult = card.match !== null && card.match.id !== match.id;
    const heldMs = isResult ? card.shownAt + RESULT_HELD_MS - card.heardAt : 0;
    if (heldMs <= 0) {
      this.show(card, match);
      return;
    }
    if (!card.next) setTimeout(() => card.next && this.show(card, card.next), heldMs);
    card.next = match;
  }

  /** A feed has opened. It tells of each match that is still live, and the others will go. */
  expectSnapshots() {
    this.connectedAt = performance.now();
  }

  /** Frees the places of old results, and of matches that ended while there was no feed. */
  removeOld() {
    const now = performance.now();
    for (const card of this.cards) {
      if (!card.match || card.next) continue;
      const isOld = card.match.turn
        ? card.heardAt < this.connectedAt && now - this.connectedAt > SNAPSHOTS_MS
        : now - card.shownAt > RESULT_SHOWN_MS && card.element !== document.activeElement;
      if (isOld) this.show(card, null);
    }
    if (2 * this.count() >= this.cards.length) this.denseAt = now;
    this.removePlaces(now - this.denseAt > SPARSE_MS);
  }

  /** @param {boolean} isAnywhere Whether to remove every empty place, or only those at the end. */
  removePlaces(isAnywhere) {
    const last = this.cards.map((card) => card.match !== null).lastIndexOf(true);
    this.cards.forEach((card, i) => {
      if (!card.match && (isAnywhere || i > last)) card.element.remove();
    });
    this.cards = this.cards.filter((card) => card.element.parentNode);
    this.drawButtons();
  }

  /** @param {Match[]} matches A sample, newest first. */
  showOnly(matches) {
    const ids = new Set(matches.map((match) => match.id));
    for (const card of this.cards) {
      if (card.match && !ids.has(card.match.id)) this.show(card, null);
    }
    for (const match of [...matches].reverse()) {
      const own = this.cards.find((card) => card.match !== null && card.match.id === match.id);
      const card = own || this.emptyCard();
      if (card) this.show(card, match);
    }
    this.removePlaces(false);
    this.draw();
  }

  drawButtons() {
    const { classList } = this.element;
    const showsAll = classList.toggle("all", this.view.place.showsAllBoards);
    this.size.textContent = classList.contains("enlarged") ? "Smaller boards" : "Larger boards";
    this.more.textContent = showsAll ? "Show fewer boards" : `Show all ${this.count()} boards`;
    this.more.hidden = this.cards.length <= PHONE_CARDS;
    this.element.hidden = this.cards.length === 0;
  }

  /** @param {Card} card */
  drawCard({ match, element }) {
    if (!match) {
      element.className = "vacant";
      for (const name of ["href", "title", "tabindex"]) element.removeAttribute(name);
      fill(element);
      return;
    }
    element.href = `#/matches/${match.id}`;
    element.className = cardClass(match);
    element.title = `${gameTitle(this.view, match.game)}: ${match.first} against ${match.second}`;
    fill(element,
      html("span", { class: "seats" }, seatTag(match, "first"), seatTag(match, "second")),
      drawBoard(match, { isOpen: match.turn !== null }),
      html("span", { class: "caption" }, caption(match)));
  }

  draw() {
    this.isDrawDue = false;
    for (const card of this.cards.filter(({ isStale }) => isStale)) {
      card.isStale = false;
      this.drawCard(card);
    }
    offerOneTabStop(this.grid);
    this.drawButtons();
  }
}
