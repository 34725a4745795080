// How matches and players are named and listed, wherever they appear.

import { drawGrid, glyph } from "./board.js";
import { html, note, svg, table } from "./dom.js";
import { recall } from "./memory.js";

export const LOOPBACK = /^(127\.|\[?::1\]?$|localhost$)/;
const NAME_END = 4;

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * Where a terminal reaches the game port.
 * @param {NonNullable<Status["join"]>} join
 */
export function gameAddress(join) {
  // On the server's own projector, the page's address is of no use to the audience.
  const isOwnAddressBest = !join.host && !LOOPBACK.test(location.hostname);
  const host = (isOwnAddressBest ? location.hostname : join.network_host).replace(/^\[|\]$/g, "");
  return { host, address: `${host.includes(":") ? `[${host}]` : host}:${join.port}` };
}

/**
 * In the server's words, which may start with a name and otherwise get a capital here.
 * @param {Match} match
 */
export function describeState({ description, reason, winner }) {
  return reason && !winner ? description[0].toUpperCase() + description.slice(1) : description;
}

/**
 * The summary as a sentence. A name at its start keeps its spelling.
 * @param {Review} review
 * @param {Match} match
 */
export function describeReview({ summary }, { first, second }) {
  return [first, second].includes(summary.split(/[ ']/)[0]) ? `${summary}.` : sentence(summary);
}

/**
 * The ply of the mistake that the summary tells of, or null. After a forfeit it may tell of none.
 * @param {Review} review
 */
export function summarisedPly({ summary, moves, deciding_ply: ply }) {
  const text = ply === null ? "" : moves[ply].text;
  return text && summary.includes(text) ? ply : null;
}

/** @param {Tally} tally */
export function describeTally({ wins, losses, ties }) {
  return `${wins}–${losses}–${ties}`;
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

/**
 * The game whose tab the visitor last chose, or "".
 * @param {View} view
 */
export function chosenGame(view) {
  const name = recall("game") || "";
  return view.games.has(name) ? name : "";
}

/**
 * A name that loses its middle where there is no room, since a class's names differ at the end.
 * @param {string} name
 */
export function nameTag(name) {
  return html("span", { class: "name", title: name },
    name.length > NAME_END && html("span", {}, name.slice(0, -NAME_END)),
    html("span", {}, name.slice(-NAME_END)));
}

/**
 * @param {string} name
 * @param {Node | string} label
 */
export function playerLink(name, label = name) {
  return html("a", { href: `#/players/${encodeURIComponent(name)}` }, label);
}

/**
 * @param {Leader[]} leaders
 * @param {string} [own] The name to point out.
 */
export function leaderTable(leaders, own) {
  if (leaders.length === 0) return note("Nobody has a rating in this game yet.");
  return table(["#", "Player", "Rating", "W–L–T"], leaders.map((one) => {
    const link = playerLink(one.name);
    if (one.name === own) link.setAttribute("aria-current", "true");
    return [one.rank, link, one.rating, describeTally(one)];
  }));
}

/**
 * A player's mark and name.
 * @param {Match} match
 * @param {Seat} seat
 * @param {import("./dom.js").Child} name
 */
export function seatTag(match, seat, name = nameTag(match[seat])) {
  const mark = seat === "first" ? "X" : "O";
  const standing = match.turn === seat ? "to-move" : match.winner === seat ? "winner" : "";
  const presence = match.away && match.away.includes(seat) ? "away" : "";
  return html("span", { class: `seat ${seat} ${standing} ${presence}` },
    svg("svg", { viewBox: "0 0 10 10", role: "img", "aria-label": mark },
      glyph(mark, { x: 5, y: 5 }, 3.4, "mark")),
    name);
}

/**
 * @param {View} view
 * @param {Match[]} matches
 */
export function matchList(view, matches) {
  return html("ol", { class: "results" }, ...matches.map((match) => {
    const time = match.ended_at || match.started_at;
    return html("li", {}, html("a", { href: `#/matches/${match.id}` },
      drawGrid(match),
      html("span", { class: "seats" }, seatTag(match, "first"), seatTag(match, "second")),
      html("small", {}, describeState(match),
        html("span", {}, ` · ${gameTitle(view, match.game)}`)),
      html("time", { datetime: time }, describeTime(time))));
  }));
}
