// The whole lists: players, results and leaderboards. What narrows them is in the address.

import { Tabs, fill, html, note, table } from "./dom.js";
import { chosenGame, describeTally, leaderTable, matchList, playerLink } from "./labels.js";
import { LongList } from "./long_list.js";

const PAGE_ROWS = 100;
const PAGE_MATCHES = 30;
const RANKS_ABOVE = 10; // Shown before one that is far down the leaderboard.
const NAME = /^(house:)?[a-z\d]{1,32}$/i;

/** @param {Record<string, string | number>} fields Those that are empty or 0 are left out. */
function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

/**
 * @param {View} view
 * @param {string} title
 * @param {import("./dom.js").Child[]} children
 */
function showPanel(view, title, ...children) {
  document.title = `${title} · Noughts`;
  fill(view.root, html("section", { class: "panel listing" }, html("h1", {}, title), ...children));
}

/**
 * @param {View} view
 * @param {string} [query]
 */
export function showPlayers(view, query) {
  const q = (new URLSearchParams(query).get("q") || "").trim();
  /** @param {Player[]} players */
  const draw = (players) => (players.length
    ? table(["Player", "Played", "W–L–T"],
      players.map((one) => [playerLink(one.name), one.played, describeTally(one)]))
    : note(q ? `No name contains “${q}”.` : "Nobody has played yet."));
  const list = new LongList(view, {
    path: `players?${queryOf({ q, limit: PAGE_ROWS })}`,
    key: "players",
    more: "More players",
    csv: `players?${queryOf({ q, format: "csv" })}`,
  }, draw);
  list.items.className = "players";
  showPanel(view, q ? `Players with “${q}”` : "Players", list.element);
  return list.follow();
}

/**
 * @param {View} view
 * @param {string} [query]
 */
export async function showLeaderboard(view, query) {
  if (!view.join) {
    location.replace("#/"); // An arena's one ranking is that of its tournament.
    return;
  }
  const asked = new URLSearchParams(query);
  const game = asked.get("game") || chosenGame(view) || [...view.games.keys()][0];
  const rank = Number(asked.get("rank")) || 0;
  const skipped = rank > PAGE_ROWS ? rank - 1 - RANKS_ABOVE : 0;
  /** @type {Tabs} */
  const tabs = new Tabs(() => location.replace(`#/leaderboard?game=${tabs.chosen}`));
  tabs.choose(game);
  tabs.offer([...view.games.values()]);
  const list = new LongList(view, {
    path: `leaderboard?${queryOf({ game, after_rank: skipped, limit: PAGE_ROWS })}`,
    key: "players",
    more: "More players",
    csv: `leaderboard?${queryOf({ game, format: "csv" })}`,
  }, (players) => leaderTable(players, asked.get("player") || ""));
  list.items.className = "leaders";
  showPanel(view, "Leaderboard", tabs.element,
    skipped > 0 && html("a", { href: `#/leaderboard?game=${game}` }, "From the top"), list.element);
  await list.refresh();
  const own = list.items.querySelector("[aria-current]");
  if (own && !view.place.top) own.scrollIntoView({ block: "center" });
  await list.follow();
}

/**
 * The start of a day by the visitor's clock, or "" for no date.
 * @param {string} date
 * @param {number} daysLater
 */
function midnight(date, daysLater) {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return isNaN(time.getTime()) ? "" : time.toISOString();
}

/**
 * @param {View} view
 * @param {Record<string, string>} filters
 */
function filterForm(view, { player, game, from, to }) {
  const games = html("select", { id: "game", name: "game" }, html("option", { value: "" }, "Any"),
    ...[...view.games.values()].map((one) => html("option", { value: one.name }, one.title)));
  games.value = game;
  /** @type {(name: string, type: string, value: string) => HTMLElement} */
  const input = (name, type, value) =>
    html("input", { id: name, name, type, value, autocapitalize: "off" });
  const form = html("form", { class: "filters" },
    html("label", {}, "Player", input("player", "text", player)),
    html("label", {}, "Game", games),
    html("label", {}, "From", input("from", "date", from)),
    html("label", {}, "To", input("to", "date", to)),
    html("button", { id: "filter" }, "Show"));
  games.addEventListener("change", () => form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    location.replace(`#/results?${queryOf(Object.fromEntries(fields))}`);
  });
  return form;
}

/**
 * @param {View} view
 * @param {string} [query]
 */
export async function showResults(view, query) {
  const none = { player: "", game: "", from: "", to: "" };
  const filters = { ...none, ...Object.fromEntries(new URLSearchParams(query)) };
  const { player, game, from, to } = filters;
  const form = filterForm(view, filters);
  const search = html("a", { href: `#/players?${queryOf({ q: player })}` }, "Search for the name");
  if (player && !NAME.test(player)) {
    showPanel(view, "Results", form, note("A name is 1 to 32 letters and digits."));
    return;
  }
  const terms = { order: "ended", player, game, since: midnight(from, 0), until: midnight(to, 1) };
  const nothing = player || game || from || to ? "No finished match fits. " : "None yet.";
  const list = new LongList(view, {
    path: `matches?${queryOf({ ...terms, limit: PAGE_MATCHES })}`,
    key: "matches",
    more: "Older matches",
    csv: `matches?${queryOf({ ...terms, format: "csv" })}`,
  }, (matches) => (matches.length
    ? matchList(view, matches)
    : html("p", { class: "quiet" }, nothing, player !== "" && search.cloneNode(true))));
  showPanel(view, "Results", form, list.element);
  await list.follow();
}
