// Chooses the view from the address: #/, #/matches/ID, #/matches/ID/MOVES or #/players/NAME.

import { Missing, load } from "./api.js";
import { aside, fill, html } from "./dom.js";
import { showHome } from "./home.js";
import { showMatch } from "./match.js";
import { showPlayer } from "./player.js";

/** @type {[RegExp, (visit: Visit, ...parts: string[]) => Promise<void>][]} */
const VIEWS = [
  [/^#?\/?$/, showHome],
  [/^#\/matches\/(\d+)(?:\/(\d+))?$/, showMatch],
  [/^#\/players\/([a-z\d:]+)$/i, showPlayer],
];

/** @param {Visit} visit */
async function route(visit) {
  const address = location.hash.replace(/%3A/gi, ":");
  for (const [pattern, show] of VIEWS) {
    const parts = pattern.exec(address);
    if (parts) return show(visit, ...parts.slice(1));
  }
  throw new Missing("this page has no such view");
}

/**
 * @param {Map<string, Game>} games
 * @param {AbortController} stay
 */
async function visitAddress(games, stay) {
  const root = /** @type {HTMLElement} */ (document.getElementById("view"));
  window.addEventListener("hashchange", () => {
    stay.abort();
    window.scrollTo(0, 0);
    visitAddress(games, new AbortController());
  }, { once: true });
  fill(root);
  try {
    await route({ root, games, signal: stay.signal });
  } catch (error) {
    if (!(error instanceof Missing)) throw error;
    stay.abort();
    fill(root, html("div", { class: "empty" }, html("h3", {}, "Not found"), aside(error.message),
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
  await visitAddress(new Map(games.map((game) => [game.name, game])), new AbortController());
}

main();
