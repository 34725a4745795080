// One player's state, as the protocol tells it. Boards come from /matches: no rule is known here.

import { NotFound, load } from "./api.js";
import { PlaySocket } from "./play_socket.js";

const STORAGE_KEY = `noughts-seat ${location.pathname}`;
const KEPT_RESULTS = 5;
const FINAL_BOARD_MS = 1500;
const PACED_MOVE_MS = 300;

/** @typedef {import("./play_socket.js").Fields} Fields */
/** @typedef {{game: string, vs: string, clock?: string, seat?: string, invite?: string}} Seek */
/** @typedef {{id: number, seat: Seat, opponent: string, clock?: string}} Seating */
/** @typedef {{id: number, opponent: string, result: string}} Result */

/**
 * What outlasts a reload. Each tab has its own, so that two tabs can be two players.
 * @typedef {object} Saved
 * @property {string} name Empty for a spectator.
 * @property {string} token
 * @property {string} resume
 * @property {Seek | null} seek The match that is asked for, until it starts.
 * @property {string} tournament
 * @property {Seating | null} match The latest one.
 * @property {Result[]} results Newest first.
 */

/** @returns {Saved} */
function restore() {
  const blank =
    { name: "", token: "", resume: "", seek: null, tournament: "", match: null, results: [] };
  try {
    return { ...blank, ...JSON.parse(sessionStorage.getItem(STORAGE_KEY) || "{}") };
  } catch (forbidden) {
    return blank;
  }
}

/** Fires "change" after anything, "start" for a new match, and "news" with a sentence to speak. */
export class PlayClient extends EventTarget {
  constructor() {
    super();
    this.saved = restore();
    /** @type {PlaySocket | null} */
    this.socket = null;
    this.isWelcomed = false;
    this.isReady = false; // Welcomed, and through the replay.
    this.isAsking = false; // The seek or the entry has been sent, and has had no answer.
    /** @type {{code: string, text: string} | null} */
    this.trouble = null;
    /** @type {Match | null} */
    this.board = null;
    this.isBoardLoading = false;
    this.isBoardBehind = false;
    /** @type {{ply: number, sent: string} | null} */
    this.turn = null;
    this.isOver = true;
    /** @type {"" | "asked" | "offered" | "left" | "ended"} */
    this.rematch = "";
    /** @type {Fields | null} */
    this.stats = null;
    /** @type {Map<string, Fields>} */
    this.challenges = new Map();
    /** @type {Fields | null} */
    this.placing = null;
    if (this.saved.name) this.connect();
  }

  changed() {
    try {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.saved));
    } catch (forbidden) {
      // Without storage, only a reload loses the seat.
    }
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} text */
  tell(text) {
    this.dispatchEvent(new CustomEvent("news", { detail: text }));
  }

  /**
   * @param {string} command
   * @param {Parameters<PlaySocket["send"]>[1]} [fields]
   */
  send(command, fields) {
    if (this.socket) this.socket.send(command, fields);
  }

  /**
   * As send(), for what the player has just asked.
   * @param {string} command
   * @param {Parameters<PlaySocket["send"]>[1]} [fields]
   */
  order(command, fields) {
    this.trouble = null;
    this.send(command, fields);
    this.changed();
  }

  connect() {
    this.disconnect();
    this.trouble = null;
    this.socket = new PlaySocket({
      opened: () => this.greet(),
      heard: (word, fields) => {
        this.hear(word, fields);
        if (word !== "pong") this.changed();
      },
      dropped: (text) => {
        this.forgetConnection();
        if (text && !this.trouble) this.trouble = { code: "", text };
        this.changed();
      },
      refused: (text) => {
        this.giveUp({ code: "", text });
        this.changed();
      },
    });
    this.changed();
  }

  forgetConnection() {
    this.isWelcomed = this.isReady = this.isAsking = false;
    this.turn = null;
    this.challenges.clear();
  }

  disconnect() {
    if (this.socket) this.socket.close();
    this.socket = null;
    this.forgetConnection();
  }

  /** @param {{code: string, text: string}} trouble */
  giveUp(trouble) {
    this.disconnect();
    this.trouble = trouble;
    if (trouble.code === "replaced") return;
    Object.assign(this.saved, { name: "", token: "", resume: "", seek: null, tournament: "" });
    this.forgetMatch();
  }

  forgetMatch() {
    this.saved.match = this.board = this.stats = null;
    this.isOver = true;
  }

  greet() {
    const { name, token, resume } = this.saved;
    this.send(`hello ${name}`, { token, resume, comments: "off" });
  }

  /** Sends what the player asked for while there was no connection, or before one was lost. */
  ask() {
    const { seek, tournament } = this.saved;
    if (tournament) {
      this.send(`join ${tournament}`);
    } else if (seek) {
      const { game, ...terms } = seek;
      this.send(`play ${game}`, terms);
    }
    this.isAsking = Boolean(tournament || seek);
  }

  /**
   * @param {{name: string, token: string}} who
   * @param {{seek?: Seek, tournament?: string}} wish Neither, to wait for a challenge.
   */
  enter({ name, token }, { seek, tournament }) {
    const isSame =
      name.toLowerCase() === this.saved.name.toLowerCase() && token === this.saved.token;
    Object.assign(this.saved, { name, token, seek: seek || null, tournament: tournament || "" });
    this.trouble = this.placing = null;
    if (!isSame) this.saved.results = [];
    if (!isSame || !this.socket || this.saved.match) return this.leaveSeries();
    if (this.isReady) this.ask();
    this.changed();
  }

  /** Only leaving the server tells the opponent not to wait for a rematch. */
  leaveSeries() {
    this.send("quit");
    this.saved.resume = "";
    this.forgetMatch();
    this.connect();
  }

  /** Stops waiting for an opponent, a rematch or a tournament. */
  cancel() {
    const { tournament } = this.saved;
    Object.assign(this.saved, { seek: null, tournament: "" });
    this.order(tournament ? "withdraw" : "cancel");
  }

  /**
   * @param {"accept" | "decline"} answer
   * @param {string} name
   */
  answerChallenge(answer, name) {
    this.challenges.delete(name);
    this.order(`${answer} ${name}`);
  }

  canMove() {
    const { turn, board } = this;
    return turn !== null && !turn.sent && board !== null && board.moves.length === turn.ply;
  }

  /** @param {string} move */
  move(move) {
    if (!this.turn || !this.board) return;
    this.turn.sent = move;
    this.order(`move ${move}`, { match: this.board.id, ply: this.turn.ply });
    // No line says that a tournament's pace is keeping the move back, but the clock stops.
    if (this.board.tournament) setTimeout(() => this.loadBoard(), PACED_MOVE_MS);
  }

  resign() {
    if (this.board) this.order("resign", { match: this.board.id });
  }

  /** Once the series has ended, a rematch is a new challenge on the same terms. */
  again() {
    const { match } = this.saved;
    if (!match || !this.board) return;
    if (this.rematch === "left" || this.rematch === "ended") {
      const { opponent: vs, clock, seat } = match;
      this.enter(this.saved, { seek: { game: this.board.game, vs, clock, seat } });
    } else {
      this.rematch = "asked";
      this.order("again");
    }
  }

  /** However many lines arrive meanwhile, one request is under way at a time. */
  async loadBoard() {
    this.isBoardBehind = true;
    if (this.isBoardLoading) return;
    this.isBoardLoading = true;
    while (this.isBoardBehind && this.saved.match) {
      this.isBoardBehind = false;
      const { id } = this.saved.match;
      const board = await load(`matches/${id}`).catch((error) => error);
      if (!this.saved.match || this.saved.match.id !== id) continue;
      if (board instanceof NotFound) this.loseMatch();
      else this.board = board;
      this.changed();
    }
    this.isBoardLoading = false;
  }

  loseMatch() {
    this.forgetMatch();
    this.trouble = { code: "lost", text: "The server lost your match when it stopped, so it counts "
      + "for nobody. You can start another." };
  }

  /** @param {Fields} fields */
  onStart(fields) {
    const seat = /** @type {Seat} */ (fields.seat);
    const opponent = seat === "first" ? fields.second : fields.first;
    const id = Number(fields.match);
    const isNew = !this.saved.match || this.saved.match.id !== id;
    this.saved.match = { id, seat, opponent, clock: fields.clock };
    this.saved.seek = this.turn = null;
    this.isOver = false;
    this.rematch = "";
    this.challenges.delete(opponent);
    if (!isNew) return;
    this.board = this.trouble = null;
    this.send("stats");
    this.dispatchEvent(new Event("start"));
  }

  /** @param {Fields} fields */
  onOver({ match, result, recorded }) {
    const { results, match: seating } = this.saved;
    // After a crash, the match before ours may be replayed without its start.
    if (seating) seating.id = Number(match);
    this.isOver = true;
    this.turn = null;
    this.send("stats");
    if (!seating || results.some(({ id }) => id === seating.id)) return;
    results.unshift({ id: seating.id, opponent: seating.opponent, result });
    results.splice(KEPT_RESULTS);
    if (recorded === "no") {
      this.trouble = { code: "", text: "The server could not save this result yet." };
    }
  }

  /**
   * A server that stops after its last match serves no final board, but the result is known.
   * @param {Fields} fields Of the `over` line.
   */
  showEndWithoutBoard({ match, winner, reason }) {
    const { board } = this;
    if (!board || board.id !== Number(match) || !board.turn) return;
    this.board = { ...board, turn: null, clock: undefined, reason,
      winner: winner === "none" ? null : /** @type {Seat} */ (winner),
      description: "The final board is shown once the server answers" };
    this.changed();
  }

  /** @param {Fields} fields */
  onError({ code, text }) {
    if (code === "bad-token" && this.saved.resume) {
      // The series is gone, but its last match can still be shown.
      this.saved.resume = "";
      this.isOver = true;
      this.rematch = "ended";
      this.loadBoard();
      this.greet();
    } else if (code === "replaced" || code === "banned"
      || !this.isWelcomed && code.startsWith("bad-")) {
      this.giveUp({ code, text });
    } else {
      this.trouble = { code, text };
      if (this.turn) this.turn.sent = "";
      if (this.rematch === "asked") this.rematch = "";
      if (this.isAsking) Object.assign(this.saved, { seek: null, tournament: "" });
      this.isAsking = false;
    }
  }

  /** @param {Fields} fields */
  onCancelled({ tournament }) {
    if (this.rematch === "asked") this.rematch = "";
    if (tournament) {
      this.saved.tournament = "";
      this.trouble = { code: "", text: `The organiser has cancelled ${tournament}.` };
    } else if (this.saved.seek && !this.isAsking) {
      // Our own cancel has forgotten the seek already, so this is a drain.
      this.saved.seek = null;
      this.trouble = { code: "", text: "The server is about to stop, so no new match can start." };
    }
  }

  /** @param {Fields} fields */
  onStats(fields) {
    this.stats = fields;
    if (this.isReady) return;
    this.isReady = true;
    this.ask();
  }

  /**
   * @param {string} word
   * @param {Fields} fields
   */
  hear(word, fields) {
    if (["waiting", "start", "joined"].includes(word) && this.isReady) this.isAsking = false;
    switch (word) {
    case "welcome":
      Object.assign(this.saved, { name: fields.name, resume: fields.resume });
      this.isWelcomed = true;
      if (this.trouble && this.trouble.code !== "lost") this.trouble = null;
      return this.send("stats"); // Its answer marks the end of any replay.
    case "stats":
      return this.onStats(fields);
    case "error":
      return this.onError(fields);
    case "start":
      this.onStart(fields);
      return this.loadBoard();
    case "turn":
      this.turn = { ply: Number(fields.ply), sent: "" };
      return this.loadBoard();
    case "moved":
      this.turn = null;
      return this.loadBoard();
    case "over":
      this.onOver(fields);
      setTimeout(() => this.showEndWithoutBoard(fields), FINAL_BOARD_MS);
      return this.loadBoard();
    case "away":
    case "back":
      this.tell(`${fields.name} is ${word}.`);
      return this.loadBoard();
    case "offer":
      this.rematch = "offered";
      return;
    case "left":
      this.rematch = this.isReady ? "left" : "ended";
      return;
    case "challenge":
      this.challenges.set(fields.from, fields);
      return this.tell(`${fields.from} challenges you.`);
    case "declined":
      this.saved.seek = null;
      this.trouble = { code: "", text: `${fields.name} has declined your challenge.` };
      return;
    case "cancelled":
      return this.onCancelled(fields);
    case "finished":
      this.saved.tournament = "";
      this.placing = fields;
      return;
    }
  }
}
