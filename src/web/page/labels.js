// How matches and players are named and listed, wherever they appear.

import { drawGrid, glyph } from "./board.js";
import { html, svg } from "./dom.js";

/** @type {Record<string, string>} */
const HOW_WON = {
  resigned: " by resignation",
  timeout: " on time",
  abandoned: ": the opponent left",
  "illegal-move": " by an illegal move",
  crashed: ": the opponent crashed",
};

/** @param {Match} match */
export function describeState(match) {
  if (match.turn) return `${match[match.turn]} to move`;
  if (match.reason === "aborted") return "Aborted";
  if (!match.winner) return "Tie";
  return `${match[match.winner]} won${HOW_WON[match.reason || ""] || ""}`;
}

/**
 * The time of day, with the date unless that is today.
 * @param {string} time
 */
export function describeTime(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/**
 * @param {View} view
 * @param {string} name
 */
export function gameTitle(view, name) {
  const game = view.games.get(name);
  return game ? game.title : name;
}

/** @param {string} name */
export function playerLink(name) {
  return html("a", { href: `#/players/${encodeURIComponent(name)}` }, name);
}

/**
 * A player's mark and name.
 * @param {Match} match
 * @param {Seat} seat
 * @param {Node | string} name
 */
export function seatTag(match, seat, name = match[seat]) {
  const mark = seat === "first" ? "X" : "O";
  const standing = match.turn === seat ? "to-move" : match.winner === seat ? "winner" : "";
  return html("span", { class: `seat ${seat} ${standing}` },
    svg("svg", { viewBox: "0 0 10 10", role: "img", "aria-label": mark },
      glyph(mark, { x: 5, y: 5 }, 3.4, "mark")),
    html("span", {}, name));
}

/**
 * @param {View} view
 * @param {Match[]} matches
 */
export function matchList(view, matches) {
  return html("ol", { class: "results" }, ...matches.map((match) =>
    html("li", {}, html("a", { href: `#/matches/${match.id}` },
      drawGrid(match),
      html("span", { class: "seats" }, seatTag(match, "first"), seatTag(match, "second")),
      html("time", { datetime: match.started_at }, describeTime(match.started_at)),
      html("small", {}, `${describeState(match)} · ${gameTitle(view, match.game)}`)))));
}
