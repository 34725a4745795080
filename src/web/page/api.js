// Asking the server, and carrying on when it is away. Paths are relative, so that the page works
// under any prefix of a reverse proxy.

export const RETRY_MS = 1000;
const TIMEOUT_MS = 10000;
const SILENCE_MS = 2000;
const LEAST_SKEW_MS = 2000; // A reply's date has only whole seconds.

const server = { heardAt: 0, isUp: true, skewMs: 0 };

/** The server's answer that there is no such thing, or could be none. Asking again is no use. */
export class NotFound extends Error {}

/** The server cannot be reached, or cannot answer for now. */
class Unreachable extends Error {}

/** @param {boolean} isUp */
function showConnection(isUp) {
  Object.assign(server, { isUp, heardAt: performance.now() });
  const link = /** @type {HTMLElement} */ (document.getElementById("link"));
  const state = isUp ? "connected" : "reconnecting";
  if (link.className !== state) link.className = link.textContent = state;
}

export function isConnected() {
  return server.isUp;
}

/** As Date.now(), but by the server's clock where this device's is wrong. */
export function serverTime() {
  return Date.now() + server.skewMs;
}

/** @param {Response} reply */
function compareClocks(reply) {
  const skewMs = Date.parse(reply.headers.get("Date") || "") + 500 - Date.now();
  if (Math.abs(skewMs - server.skewMs) > LEAST_SKEW_MS) server.skewMs = skewMs;
}

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
async function get(path) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let reply, body;
  try {
    reply = await fetch(path.replace(/^\//, ""), { signal: timeout.signal });
    body = await reply.json();
  } catch (cause) {
    throw new Unreachable(String(cause));
  } finally {
    clearTimeout(timer);
  }
  compareClocks(reply);
  if (reply.ok) return body;
  const isFinal = reply.status === 400 || reply.status === 404;
  throw isFinal ? new NotFound(body.error.text) : new Unreachable(reply.statusText);
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * As get(), but it waits for a server that is away. Once the signal has fired it never settles,
 * so a view that was left draws nothing more.
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function load(path, signal) {
  const isWanted = () => !signal || !signal.aborted;
  while (isWanted()) {
    const outcome = await get(path).catch((error) => error);
    if (!isWanted()) break;
    showConnection(!(outcome instanceof Unreachable));
    if (outcome instanceof NotFound) throw outcome;
    if (!(outcome instanceof Unreachable)) return outcome;
    await pause(RETRY_MS);
  }
  return new Promise(() => {});
}

/**
 * Runs the work now and then again after each pause, while the tab is in sight.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} work
 */
export async function repeat(ms, signal, work) {
  while (!signal.aborted) {
    await work();
    do await pause(ms);
    while (document.hidden && !signal.aborted);
  }
}

/** Keeps the sign of the connection true in a view that has nothing more to ask. */
export function watchConnection() {
  repeat(SILENCE_MS / 2, new AbortController().signal, async () => {
    if (performance.now() - server.heardAt > SILENCE_MS) await load("games?limit=1");
  });
}
