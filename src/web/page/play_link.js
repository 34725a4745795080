// The ways from a spectator's views to playing.

import { html } from "./dom.js";

/** @param {Record<string, string>} terms Of game, vs, tournament and invite. */
export function playAddress(terms = {}) {
  return `#/play?${new URLSearchParams(terms)}`.replace(/\?$/, "");
}

/**
 * @param {string} label
 * @param {Record<string, string>} [terms]
 */
export function playLink(label, terms) {
  return html("a", { class: "play-link", href: playAddress(terms) }, label);
}

/**
 * Whoever taps a free cell of someone else's board wants to play that game.
 * @param {HTMLElement} board
 * @param {string} game
 */
export function leadToPlay(board, game) {
  board.classList.add("leads-to-play");
  board.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest(".legal")) {
      location.hash = playAddress({ game });
    }
  });
}
