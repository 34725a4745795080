// A live match's clocks. The server says what was left at some moment, and the page counts down.

import { isConnected, serverTime } from "./api.js";
import { html } from "./dom.js";

const TICK_MS = 250;
const LOW_MS = 10000;

/** @param {number} ms */
function describeDuration(ms) {
  const seconds = Math.max(Math.ceil(ms / 1000), 0);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {HTMLElement} clock */
function update(clock) {
  const { left, since } = clock.dataset;
  const ms = Number(left) - (since ? Math.max(serverTime() - Date.parse(since), 0) : 0);
  const text = describeDuration(ms);
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle("low", ms <= LOW_MS);
  return clock;
}

/**
 * @param {number} leftMs
 * @param {string | null} since Null while it stands.
 */
export function countdown(leftMs, since) {
  const running = since ? { "data-since": since } : /** @type {{}} */ ({});
  return update(html("span", { class: "clock", role: "timer", "data-left": leftMs, ...running }));
}

/**
 * A seat's time for the rest of the match, or null if the match has no such clock.
 * @param {Match} match
 * @param {Seat} seat
 */
export function seatClock({ clock, turn }, seat) {
  const left = clock && (seat === "first" ? clock.first_ms : clock.second_ms);
  if (!clock || left === undefined) return null;
  return countdown(left, turn === seat ? clock.running_since : null);
}

/** The clocks stand while the server is away, as they do in a restart. */
export function runClocks() {
  setInterval(() => {
    if (!isConnected()) return;
    for (const clock of document.querySelectorAll(".clock[data-since]")) {
      update(/** @type {HTMLElement} */ (clock));
    }
  }, TICK_MS);
}
