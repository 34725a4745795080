// The view for playing: #/play, which may have game, vs, tournament, invite and clock after a "?".

import { load } from "./api.js";
import { button, fill, html, note, refill } from "./dom.js";
import { PlayClient } from "./play_client.js";
import { PlayForm } from "./play_form.js";
import { playAddress } from "./play_link.js";
import { PlayMatch } from "./play_match.js";
import { reportNews } from "./play_news.js";
import { challengeList, describeWait } from "./play_waiting.js";

/** Someone else wrote the address, so only single words of it may reach a line of the protocol. */
function readTerms() {
  const given = [...new URLSearchParams(location.hash.split("?")[1])];
  return Object.fromEntries(given.filter(([, value]) => /^[\w:+.-]+$/.test(value)));
}

/**
 * The server's advice is for those who type the protocol.
 * @param {{code: string, text: string}} trouble
 */
function describeTrouble({ code, text }) {
  if (code === "replaced") return "Another tab took over your match, or the host disconnected you.";
  const plain = text.replace("add token=TOKEN", "give its token").replace(/; say .*/, "");
  return plain.endsWith(".") ? plain : `The server says: ${plain}.`;
}

class PlayPage {
  /**
   * @param {View} view
   * @param {PlayClient} client
   * @param {Status} status
   */
  constructor(view, client, status) {
    this.view = view;
    this.client = client;
    const terms = readTerms();
    this.hasTerms = Object.keys(terms).length > 0;
    this.form = new PlayForm(view, client, status.levels, terms, () => this.forgetTerms());
    this.match = new PlayMatch(view, client);
    this.wait = html("div", { class: "stack" });
    this.waitActions = html("p", { class: "actions" });
    this.waiting = html("section", { class: "panel play-waiting", tabindex: -1 },
      this.wait, this.waitActions);
    this.notices = html("div", { class: "stack play-notices" });
    this.screen = html("div", { id: "play-screen" });
    this.isWithdrawing = false;
    /** @type {PlayClient["trouble"]} */
    this.shownTrouble = null;
    fill(view.root, this.notices, this.screen);
    client.addEventListener("change", () => this.draw(), { signal: view.signal });
    client.addEventListener("start", () => this.forgetTerms(), { signal: view.signal });
  }

  /** They have been used, and a reload must not offer them again. */
  forgetTerms() {
    this.hasTerms = false;
    history.replaceState(history.state, "", playAddress());
    this.draw();
  }

  chooseScreen() {
    const { board, isOver, socket, saved: { name, match, seek, tournament } } = this.client;
    if (!name) return this.form.element;
    if (!socket || seek) return this.waiting;
    if (this.hasTerms && isOver && !tournament) return this.form.element;
    if (match) return board || this.match.element.isConnected ? this.match.element : this.waiting;
    return tournament ? this.waiting : this.form.element;
  }

  /** @param {boolean} isWithdrawing */
  askToWithdraw(isWithdrawing) {
    this.isWithdrawing = isWithdrawing;
    this.draw();
  }

  /** Leaving a tournament that is under way cannot be undone, so it takes two presses. */
  withdrawal() {
    const { client } = this;
    if (!client.saved.tournament || !client.isReady || !client.isOver) return null;
    if (!this.isWithdrawing) {
      return html("p", { class: "actions" }, button({ id: "withdraw" },
        `Withdraw from ${client.saved.tournament}`, () => this.askToWithdraw(true)));
    }
    return html("p", { class: "actions" }, button({}, "Stay in", () => this.askToWithdraw(false)),
      button({ id: "leave" }, "Withdraw, and lose any matches left", () => {
        this.isWithdrawing = false;
        client.cancel();
      }));
  }

  drawNotices() {
    const { client } = this;
    const { trouble, placing, isOver, isReady, saved } = client;
    const isIdle = isOver && !saved.seek;
    refill(this.notices,
      trouble && html("p", { class: "notice", role: "alert" }, describeTrouble(trouble)),
      placing && html("p", { id: "placing", class: "panel", role: "status" },
        html("a", { href: `#/tournaments/${placing.tournament}` }, `${placing.tournament} has `
          + `ended. Your rank is ${placing.rank}, and your points are ${placing.points}.`)),
      ...(isIdle ? challengeList(this.view, client) : []),
      isIdle && isReady && this.form.element.isConnected && client.challenges.size === 0
        && html("p", { id: "idle", role: "status" },
          `You are here as ${saved.name}. Challenges to that name will appear here.`),
      this.withdrawal());
  }

  drawWait() {
    const { client } = this;
    if (!client.socket) {
      refill(this.wait, html("h1", {}, "You are not playing in this tab"));
      refill(this.waitActions, button({ class: "primary" }, "Play here", () => client.connect()));
      return;
    }
    refill(this.wait, ...describeWait(this.view, client));
    refill(this.waitActions,
      client.saved.seek && button({ id: "cancel" }, "Cancel", () => client.cancel()));
  }

  draw() {
    const { client } = this;
    const screen = this.chooseScreen();
    const isNew = !screen.isConnected;
    const isFirst = !this.screen.firstChild;
    if (isNew) fill(this.screen, screen);
    if (screen === this.match.element) this.match.draw();
    if (screen === this.waiting) this.drawWait();
    this.drawNotices();
    document.title = `${client.turn ? "Your turn" : "Play"} · Noughts`;

    const newTrouble = client.trouble !== this.shownTrouble && client.trouble;
    this.shownTrouble = client.trouble;
    if (isNew || newTrouble) window.scrollTo(0, 0);
    if (isNew && screen === this.match.element) this.match.focus();
    else if (isNew && !isFirst) screen.focus({ preventScroll: true });
    if (newTrouble && newTrouble.code === "bad-token") this.form.askForToken();
  }
}

/** The player outlasts any view, so that looking at the leaderboard or a review costs no seat. */
function createPlayView() {
  const client = new PlayClient();
  reportNews(client);
  load("status").then(({ join }) => document.body.classList.toggle("no-players", !join));
  // A clock may be running, so a match that starts is shown wherever the player is.
  client.addEventListener("start", () => {
    if (!/^#\/play(\?|$)/.test(location.hash)) location.hash = playAddress();
  });
  return async (/** @type {View} */ view) => {
    document.title = "Play · Noughts";
    /** @type {Status} */
    const status = await load("status", view.signal);
    if (!status.play_refusal || client.socket) return new PlayPage(view, client, status).draw();
    fill(view.root, html("div", { class: "empty" }, html("h3", {}, "You cannot play from here"),
      note(describeTrouble({ code: "", text: status.play_refusal })),
      html("a", { href: "#/" }, "Watch the live boards")));
  };
}

export const showPlay = createPlayView();
