// What the page remembers: the visitor's choices, and the place in each entry of the history.
// Storage may be forbidden or full, and the page then simply forgets.

const RESTORE_MS = 3000;

/**
 * @param {string} key
 * @returns {string | null}
 */
export function recall(key) {
  try {
    return localStorage.getItem(`noughts-${key}`);
  } catch (error) {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`noughts-${key}`, value);
  } catch (error) {
    // The choice lasts until the page is left.
  }
}

/** @type {Map<string, Place>} */
const places = new Map();

/**
 * A view fills in piece by piece, so the place is taken again as it grows, until the visitor acts.
 * @param {Place} place
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
function returnTo({ top, link }, root, signal) {
  const growth = new ResizeObserver(() => {
    const followed = [...root.querySelectorAll("a")].find((one) => one.href === link);
    if (followed) followed.focus({ preventScroll: true });
    window.scrollTo(0, top);
  });
  const stop = () => growth.disconnect();
  growth.observe(root);
  setTimeout(stop, RESTORE_MS);
  signal.addEventListener("abort", stop);
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(name, stop, { signal });
  }
}

/**
 * Goes back to the place of the history's current entry, and keeps it until the signal fires.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function keepPlace(root, signal) {
  history.scrollRestoration = "manual";
  const entry = (history.state && history.state.entry) || String(Math.random());
  history.replaceState({ ...history.state, entry }, "");
  const place = places.get(entry) || { top: 0, link: "", pages: 1, showsAllBoards: false };
  places.set(entry, place);
  window.scrollTo(0, 0);
  if (place.top || place.link) returnTo(place, root, signal);
  signal.addEventListener("abort", () => {
    const focused = document.activeElement;
    place.top = window.scrollY;
    place.link = focused instanceof HTMLAnchorElement && root.contains(focused) ? focused.href : "";
  });
  return place;
}
