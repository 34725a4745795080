// The grid of live boards. Cards keep their places, and each is drawn at most once a frame.

import { drawBoard } from "./board.js";
import { fill, html } from "./dom.js";
import { describeState, gameTitle, seatTag } from "./labels.js";

const MOST_CARDS = 40;
const RESULT_SHOWN_MS = 5000;

/** @typedef {{match: Match, element: HTMLAnchorElement, isStale: boolean, since: number}} Card */

/** @param {Match} match */
export function pairing(match) {
  return [match.game, ...[match.first, match.second].sort()].join();
}

export class LiveBoards {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.element = html("div", { class: "live-boards" });
    /** @type {Card[]} */
    this.cards = [];
    this.isDrawDue = false;
  }

  /**
   * Its own card; else that of the same players' last match; else a new one; else any that is over.
   * @param {Match} match
   * @returns {Card | undefined}
   */
  cardFor(match) {
    const own = this.cards.find((card) => card.match.id === match.id);
    if (own || !match.turn) return own;
    const ended = this.cards.filter((card) => !card.match.turn);
    const previous = ended.find((card) => pairing(card.match) === pairing(match));
    if (previous || this.cards.length >= MOST_CARDS) return previous || ended[0];
    return this.addCard(match);
  }

  /** @param {Match} match */
  addCard(match) {
    const card = { match, element: html("a"), isStale: true, since: 0 };
    this.cards.push(card);
    this.element.append(card.element);
    return card;
  }

  /** @param {Match} match */
  put(match) {
    const card = this.cardFor(match);
    if (!card) return;
    Object.assign(card, { match, isStale: true, since: performance.now() });
    if (!this.isDrawDue) requestAnimationFrame(() => this.draw());
    this.isDrawDue = true;
  }

  /** @param {(card: Card) => boolean} isKept */
  keep(isKept) {
    for (const card of this.cards) if (!isKept(card)) card.element.remove();
    this.cards = this.cards.filter((card) => card.element.parentNode);
  }

  /** Removes the cards of matches that ended a while ago. */
  removeOldResults() {
    const now = performance.now();
    this.keep((card) => card.match.turn !== null || now - card.since < RESULT_SHOWN_MS);
  }

  /** @param {Match[]} matches Newest first. */
  showOnly(matches) {
    const ids = new Set(matches.map((match) => match.id));
    this.keep((card) => ids.has(card.match.id));
    for (const match of [...matches].reverse()) {
      // Even one that has just ended, or the number of cards and so their size would jitter.
      if (!this.cards.some((card) => card.match.id === match.id)) this.addCard(match);
      this.put(match);
    }
    this.draw();
  }

  draw() {
    this.isDrawDue = false;
    for (const card of this.cards.filter(({ isStale }) => isStale)) {
      const { match, element } = card;
      card.isStale = false;
      element.href = `#/matches/${match.id}`;
      element.className = match.turn ? "card" : "card over";
      fill(element,
        html("span", { class: "seats" }, seatTag(match, "first"), seatTag(match, "second")),
        drawBoard(match, { isOpen: match.turn !== null }),
        html("span", { class: "caption" },
          html("strong", {}, describeState(match)),
          html("small", {}, gameTitle(this.view, match.game))));
    }
  }
}
