// Who met whom in a tournament: as a bracket, a cross table or one round's list.

import { html, table } from "./dom.js";
import { nameTag } from "./labels.js";

/** @param {number} points */
export function describePoints(points) {
  const whole = Math.floor(points);
  return points === whole ? String(whole) : `${whole || ""}½`;
}

/** @param {Pairing} pairing */
function hasBegun(pairing) {
  return pairing.played > 0 || pairing.left === 0;
}

/**
 * Leads to the pairing's live match, or else its latest.
 * @param {Pairing} pairing
 * @param {string} className
 * @param {import("./dom.js").Child[]} children
 */
function pairingLink(pairing, className, ...children) {
  const id = [...pairing.matches, ...pairing.live].pop();
  const attributes = { class: pairing.live.length ? `${className} now` : className };
  return id ? html("a", { ...attributes, href: `#/matches/${id}` }, ...children)
    : html("span", attributes, ...children);
}

/** @param {Pairing} pairing */
function pairingBox(pairing) {
  /** @type {(name: string | null, points: number) => HTMLElement} */
  const side = (name, points) =>
    html("span", { class: name && name === pairing.winner ? "won" : "" },
      name ? nameTag(name) : html("small", {}, "bye"),
      html("span", {}, pairing.second && hasBegun(pairing) ? describePoints(points) : ""));
  return pairingLink(pairing, "pairing",
    side(pairing.first, pairing.first_points), side(pairing.second, pairing.second_points));
}

/** @param {Pairing[]} pairings */
export function roundList(pairings) {
  return html("div", { class: "round-list" }, ...pairings.map(pairingBox));
}

/** @param {Tournament} tournament */
export function bracket({ pairings, rounds }) {
  const columns = [];
  for (let round = 1; round <= rounds; round++) {
    const paired = pairings.filter((one) => one.round === round).map(pairingBox);
    const boxes = paired.length ? paired : Array.from({ length: 2 ** (rounds - round) },
      () => html("span", { class: "pairing unknown" }));
    const title = ["Final", "Semi-finals", "Quarter-finals"][rounds - round] || `Round ${round}`;
    columns.push(html("section", {}, html("small", {}, title), html("div", {}, ...boxes)));
  }
  return html("div", { class: "bracket" }, ...columns);
}

/**
 * Each row's points against each column, whose number is that opponent's rank.
 * @param {Tournament} tournament
 */
export function crossTable({ standings, pairings }) {
  /** @type {Map<string, HTMLElement>} */
  const cells = new Map();
  for (const one of pairings.filter((each) => hasBegun(each) || each.live.length)) {
    /** @type {(own: number, other: number) => HTMLElement} */
    const cell = (own, other) => pairingLink(one,
      own > other ? "ahead" : own < other ? "behind" : "level", describePoints(own));
    cells.set(`${one.first} ${one.second}`, cell(one.first_points, one.second_points));
    cells.set(`${one.second} ${one.first}`, cell(one.second_points, one.first_points));
  }
  const rows = standings.map((row) => [
    html("span", {}, html("small", {}, row.rank), nameTag(row.name)),
    ...standings.map((column) =>
      (row === column ? "·" : cells.get(`${row.name} ${column.name}`) || "")),
  ]);
  return html("div", { class: "cross" },
    table(["", ...standings.map((one) => String(one.rank))], rows));
}
