// An event feed that reconnects. EventSource alone gives up for good after one error status.

import { RETRY_MS } from "./api.js";

export class Feed {
  /**
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {{opened: () => void, changed: (match: Match) => void}} listener
   */
  constructor(path, signal, listener) {
    this.path = path;
    this.signal = signal;
    this.listener = listener;
    /** @type {EventSource | null} */
    this.source = null;
    this.isWanted = true;
    this.retry = 0;
    // A browser allows six connections to a host, so tabs out of sight must give theirs up.
    document.addEventListener("visibilitychange", () => this.restart(), { signal });
    window.addEventListener("online", () => this.restart(), { signal });
    signal.addEventListener("abort", () => this.close());
    this.restart();
  }

  /** @param {boolean} isWanted */
  setWanted(isWanted) {
    if (isWanted === this.isWanted) return;
    this.isWanted = isWanted;
    this.restart();
  }

  isOpen() {
    return this.source !== null && this.source.readyState === EventSource.OPEN;
  }

  close() {
    clearTimeout(this.retry);
    if (this.source) this.source.close();
    this.source = null;
  }

  restart() {
    this.close();
    if (!this.isWanted || document.hidden || this.signal.aborted) return;
    this.source = new EventSource(this.path);
    this.source.onopen = () => this.listener.opened();
    this.source.onerror = () => {
      this.close();
      this.retry = setTimeout(() => this.restart(), RETRY_MS * (1 + Math.random()));
    };
    for (const name of ["snapshot", "start", "moved", "over"]) {
      this.source.addEventListener(name, (event) => this.listener.changed(JSON.parse(event.data)));
    }
  }
}
