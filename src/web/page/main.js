// Chooses the view from the address: #/, #/matches/ID, #/matches/ID/MOVES, #/players/NAME,
// #/tournaments, #/tournaments/NAME or #/play.

import { NotFound, load } from "./api.js";
import { fill, html, note } from "./dom.js";
import { showHome } from "./home.js";
import { showMatch } from "./match.js";
import { showPlay } from "./play.js";
import { showPlayer } from "./player.js";
import { showTournament, showTournaments } from "./tournament.js";

/** @type {[RegExp, (view: View, ...parts: string[]) => Promise<void>][]} */
const VIEWS = [
  [/^#?\/?$/, showHome],
  [/^#\/matches\/(\d+)(?:\/(\d+))?$/, showMatch],
  [/^#\/play(?:\?.*)?$/, showPlay],
  [/^#\/players\/([a-z\d:]+)$/i, showPlayer],
  [/^#\/tournaments$/, showTournaments],
  [/^#\/tournaments\/([\w-]+)$/, showTournament],
];

/** @param {View} view */
async function route(view) {
  const address = location.hash.replace(/%3A/gi, ":");
  for (const [pattern, show] of VIEWS) {
    const parts = pattern.exec(address);
    if (parts) return show(view, ...parts.slice(1));
  }
  throw new NotFound("this page has no such view");
}

/**
 * @param {Map<string, Game>} games
 * @param {AbortController} controller
 */
async function showAddress(games, controller) {
  const root = /** @type {HTMLElement} */ (document.getElementById("view"));
  window.addEventListener("hashchange", () => {
    controller.abort();
    window.scrollTo(0, 0);
    showAddress(games, new AbortController());
  }, { once: true });
  fill(root);
  try {
    await route({ root, games, signal: controller.signal });
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
    controller.abort();
    fill(root, html("div", { class: "empty" }, html("h3", {}, "Not found"), note(error.message),
      html("a", { href: "#/" }, "Back to the live boards")));
  }
}

/** The system's theme, until the visitor chooses. A projector often needs the other one. */
function offerThemes() {
  const toggle = /** @type {HTMLElement} */ (document.getElementById("theme"));
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    document.documentElement.className = isDark ? "dark" : "light";
    toggle.textContent = isDark ? "Light" : "Dark";
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  toggle.addEventListener("click", () => apply(document.documentElement.className !== "dark"));
}

async function main() {
  offerThemes();
  /** @type {{games: Game[]}} */
  const { games } = await load("games");
  await showAddress(new Map(games.map((game) => [game.name, game])), new AbortController());
}

main();
