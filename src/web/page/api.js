// Asking the server, and carrying on when it is away. Paths are relative, so that the page works
// under any prefix of a reverse proxy.

export const RETRY_MS = 1000;
const TIMEOUT_MS = 10000;

/** The server's answer that there is no such thing. Asking again would not help. */
export class NotFound extends Error {}

/** The server cannot be reached, or cannot answer for now. */
class Unreachable extends Error {}

/** @param {boolean} isUp */
function showConnection(isUp) {
  const link = /** @type {HTMLElement} */ (document.getElementById("link"));
  const state = isUp ? "connected" : "reconnecting";
  if (link.className !== state) link.className = link.textContent = state;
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
  if (reply.ok) return body;
  throw reply.status === 404 ? new NotFound(body.error.text) : new Unreachable(reply.statusText);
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
