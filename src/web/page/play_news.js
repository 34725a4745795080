// Tells the player what happens, whichever view is shown: to a screen reader, and in the header.

import { html } from "./dom.js";
import { describeLastResult, describeRematch, explanation, headline } from "./play_match.js";

const KEPT_SENTENCES = 6;
const TOLD_MOVES = 2; // After a reload the rest is on the board.

/** @param {import("./play_client.js").PlayClient} client */
export function reportNews(client) {
  const log = html("div", { id: "news", role: "log", "aria-live": "polite" });
  const link = /** @type {HTMLElement} */ (document.getElementById("play"));
  document.body.append(log);
  const told = { id: 0, moves: 0, state: "", rematch: "" };

  /** @param {(string | false)[]} parts */
  function say(...parts) {
    const text = parts.filter(Boolean).join(" ");
    if (text) log.append(html("p", {}, text));
    if (log.children.length > KEPT_SENTENCES) log.children[0].remove();
  }

  /**
   * @param {Match} match
   * @param {import("./play_client.js").Seating} seating
   */
  function tellMatch(match, { seat, opponent }) {
    const isNew = told.id !== match.id;
    const from = Math.max(isNew ? 0 : told.moves, match.moves.length - TOLD_MOVES);
    const moves = match.moves.slice(from).map((move, i) =>
      `${(from + i) % 2 === (seat === "first" ? 0 : 1) ? "You" : opponent} played ${move}.`);
    const numbers = match.view.numbers.map(({ label, value }) => `${label} ${value}`).join(", ");
    const state = `${headline(match, seat)}. ${match.turn ? "" : explanation(match)}`.trim();
    if (isNew || moves.length > 0 || state !== told.state) {
      say(isNew && describeLastResult(client),
        isNew && `You are ${seat === "first" ? "X" : "O"}, against ${opponent}.`,
        ...moves, numbers && `Now ${numbers}.`, state);
    }
    Object.assign(told, { id: match.id, moves: match.moves.length, state });
  }

  client.addEventListener("news", (event) => say(/** @type {CustomEvent} */ (event).detail));
  client.addEventListener("change", () => {
    const { board, saved: { match } } = client;
    if (board && match) tellMatch(board, match);
    if (told.rematch !== describeRematch(client)) say(told.rematch = describeRematch(client));
    const isAsked = client.isOver && (client.challenges.size > 0 || client.rematch === "offered");
    link.textContent = client.turn ? "Your turn" : isAsked ? "Answer" : "Play";
  });
}
