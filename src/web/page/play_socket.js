// The WebSocket at /play, as lines of the protocol. It comes back by itself until it is closed.

import { load, pause } from "./api.js";

const PING_MS = 10000;
const PONG_MS = 8000;
const PONG_AFTER_SLEEP_MS = 2000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const FAILURES_TOLD = 3;

/** @typedef {Record<string, string>} Fields */

/**
 * @typedef {object} SocketListener
 * @property {() => void} opened
 * @property {(word: string, fields: Fields) => void} heard
 * @property {(why: string) => void} dropped The reason may be empty.
 * @property {(why: string) => void} refused The socket has given up.
 */

/**
 * @param {string} line
 * @returns {[string, Fields]}
 */
function parse(line) {
  const [head, ...text] = line.split(" text=");
  const [word, ...items] = head.split(" ");
  const fields = Object.fromEntries(items.map((item) => item.split("=")));
  return [word, { ...fields, text: text.join(" text=") }];
}

export class PlaySocket {
  /** @param {SocketListener} listener */
  constructor(listener) {
    this.listener = listener;
    this.life = new AbortController();
    /** @type {WebSocket | null} */
    this.socket = null;
    this.failures = 0;
    this.deadline = 0;
    this.pinger = setInterval(() => this.probe(PONG_MS), PING_MS);
    // A phone that has slept may hold a socket that is dead but looks open.
    const { signal } = this.life;
    const wake = () => this.probe(PONG_AFTER_SLEEP_MS);
    document.addEventListener("visibilitychange", wake, { signal });
    window.addEventListener("online", wake, { signal });
    this.open();
  }

  open() {
    const address = new URL("play", location.href);
    const socket = this.socket = new WebSocket(address.href.replace(/^http/, "ws"));
    socket.onopen = () => this.listener.opened();
    socket.onclose = () => this.reopen();
    socket.onmessage = ({ data }) => {
      const [word, fields] = parse(data);
      clearTimeout(this.deadline);
      if (word === "welcome") this.failures = 0;
      this.listener.heard(word, fields);
    };
    this.expectAnswer(PONG_MS);
  }

  /** @param {number} ms */
  expectAnswer(ms) {
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => this.reopen(), ms);
  }

  /** @param {number} ms */
  probe(ms) {
    if (this.send("ping")) this.expectAnswer(ms);
  }

  /**
   * @param {string} command A word and its arguments.
   * @param {Record<string, string | number | undefined>} fields Empty ones are left out.
   * @returns {boolean} Whether the socket was open.
   */
  send(command, fields = {}) {
    if (!this.socket || this.socket.readyState !== WebSocket.OPEN) return false;
    const given = Object.entries(fields).filter(([, value]) => value || value === 0);
    this.socket.send([command, ...given.map((field) => field.join("="))].join(" "));
    return true;
  }

  hangUp() {
    clearTimeout(this.deadline);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }

  /** A browser hides why a WebSocket failed, so /status is asked. That also waits for a restart. */
  async reopen() {
    this.hangUp();
    this.listener.dropped(++this.failures < FAILURES_TOLD ? "" : "The server answers, but the "
      + "connection for playing cannot be opened. A proxy on the way may be blocking WebSockets.");
    const delay = Math.min(FIRST_RETRY_MS * 2 ** (this.failures - 1), LONGEST_RETRY_MS);
    await pause(delay * (0.5 + Math.random()));
    /** @type {Status} */
    const { play_refusal: refusal } = await load("status", this.life.signal);
    if (refusal) this.listener.refused(refusal);
    else this.open();
  }

  close() {
    this.life.abort();
    clearInterval(this.pinger);
    this.hangUp();
  }
}
