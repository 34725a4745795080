// Chooses the view from the address, and runs the header.

import { NotFound, load, watchConnection } from "./api.js";
import { runClocks } from "./clocks.js";
import { fill, html, note } from "./dom.js";
import { showHome } from "./home.js";
import { showLeaderboard, showPlayers, showResults } from "./lists.js";
import { showMatch } from "./match.js";
import { keepPlace, recall, remember } from "./memory.js";
import { showPlay } from "./play.js";
import { showPlayer } from "./player.js";
import { showTournament, showTournaments } from "./tournament.js";

const TYPING_PAUSE_MS = 200;
const PLAYERS = /^#\/players(?:\?(.*))?$/;

/** @type {[RegExp, (view: View, ...parts: string[]) => Promise<void>][]} */
const VIEWS = [
  [/^#?\/?$/, showHome],
  [/^#\/leaderboard(?:\?(.*))?$/, showLeaderboard],
  [/^#\/matches\/(\d+)(?:\/(\d+))?$/, showMatch],
  [/^#\/play(?:\?.*)?$/, showPlay],
  [PLAYERS, showPlayers],
  [/^#\/players\/([a-z\d:]+)$/i, showPlayer],
  [/^#\/results(?:\?(.*))?$/, showResults],
  [/^#\/tournaments$/, showTournaments],
  [/^#\/tournaments\/([\w-]+)$/, showTournament],
];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {View} view */
async function route(view) {
  const address = location.hash.replace(/%3A/gi, ":");
  for (const [pattern, show] of VIEWS) {
    const parts = pattern.exec(address);
    if (parts) return show(view, ...parts.slice(1));
  }
  throw new NotFound("this page has no such view");
}

function updateHeader() {
  const section = location.hash.split("?")[0] || "#/";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === section ? "page" : "false");
  }
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const asked = PLAYERS.exec(location.hash);
  if (asked && document.activeElement === search) return;
  search.value = (asked && new URLSearchParams(asked[1]).get("q")) || "";
}

/** @param {Pick<View, "games" | "join">} server */
async function showAddress(server) {
  const root = byId("view");
  const controller = new AbortController();
  window.addEventListener("hashchange", () => {
    controller.abort();
    showAddress(server);
  }, { once: true });
  const focused = root.contains(document.activeElement) && document.activeElement;
  fill(root);
  updateHeader();
  const { signal } = controller;
  try {
    const shown = route({ ...server, root, signal, place: keepPlace(root, signal) });
    // A filter that led here is in the new view too, and keeps the focus.
    if (focused) (document.getElementById(focused.id) || root).focus({ preventScroll: true });
    await shown;
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
    controller.abort();
    fill(root, html("div", { class: "empty" }, html("h3", {}, "Not found"), note(error.message),
      html("a", { href: "#/" }, "Back to the live boards")));
  }
}

/** The system's theme, until the visitor chooses. A projector often needs the other one. */
function offerThemes() {
  const toggle = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = recall("theme");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.className = isDark() ? "dark" : "light";
    toggle.textContent = isDark() ? "Light" : "Dark";
  };
  apply();
  system.addEventListener("change", apply);
  toggle.addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    remember("theme", chosen);
    apply();
  });
}

/** Enter leads to the list of players, which then narrows with each letter. */
function offerSearch() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const address = () => `#/players?${new URLSearchParams({ q: search.value })}`;
  let typing = 0;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => PLAYERS.test(location.hash) && location.replace(address()),
      TYPING_PAUSE_MS);
  });
  byId("find").addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(address());
  });
}

async function main() {
  offerThemes();
  offerSearch();
  runClocks();
  /** @type {[{games: Game[]}, Status]} */
  const [{ games }, { join }] = await Promise.all([load("games"), load("status")]);
  document.body.classList.toggle("arena", !join);
  watchConnection();
  await showAddress({ games: new Map(games.map((game) => [game.name, game])), join });
}

main();
