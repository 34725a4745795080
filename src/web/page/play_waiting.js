// What a player sees before a match: the wait, the link for a friend, and challenges.

import { button, html, note } from "./dom.js";
import { LOOPBACK, gameTitle } from "./labels.js";
import { playAddress } from "./play_link.js";

/** @typedef {import("./play_client.js").PlayClient} PlayClient */

/**
 * Most ways to share need HTTPS, which a classroom's server lacks.
 * @param {string} url
 */
async function share(url) {
  if (navigator.share) return navigator.share({ url }).catch(() => {});
  /** @type {HTMLInputElement} */ (document.getElementById("invitation")).select();
  const isCopied = document.execCommand("copy");
  /** @type {HTMLElement} */ (document.getElementById("copied")).textContent =
    isCopied ? "Copied." : "Copy the link that is selected.";
}

/**
 * @param {string} name
 * @param {import("./play_client.js").Seek} seek
 */
function invitation(name, { game, clock, invite = "" }) {
  const terms = { game, vs: name, invite, ...(clock ? { clock } : {}) };
  const url = new URL(playAddress(terms), location.href).href;
  return [
    html("h1", {}, "Send this link to your friend"),
    html("p", {},
      html("input", { id: "invitation", readonly: "", value: url, "aria-label": "The link" })),
    html("p", { class: "actions" },
      button({ class: "primary" }, "share" in navigator ? "Share" : "Copy", () => share(url)),
      html("span", { id: "copied", role: "status" })),
    note("The match starts when you are both here. Only someone with the link can join you."),
    LOOPBACK.test(location.hostname) && html("p", { class: "notice" }, "This link works only on "
      + "this machine. For another, first open the page at an address that it can reach."),
  ];
}

/**
 * @param {View} view
 * @param {PlayClient} client
 */
export function describeWait(view, { isReady, saved: { name, seek, tournament } }) {
  if (!isReady || !seek && !tournament) return [html("h1", {}, "Connecting…")];
  if (!seek) {
    return [html("h1", {}, `You have entered ${tournament}`),
      note("Keep this page open. Each of your matches starts by itself."),
      html("a", { href: `#/tournaments/${tournament}` }, "Entries and standings")];
  }
  if (seek.invite && seek.vs === "anyone") return invitation(name, seek);
  const whom = seek.vs === "anyone" ? "an opponent" : seek.vs.replace(/^house(:.*)?$/, "the host");
  const clock = seek.clock ? `the clock ${seek.clock}` : "no clock";
  return [html("h1", {}, `Waiting for ${whom}`),
    html("p", {}, `${gameTitle(view, seek.game)}, with ${clock}.`),
    note(seek.invite ? "If nothing happens, they have left or the link is used up: ask for another."
      : seek.vs === "anyone" ? "You will play the first who asks for the same."
        : "They see your challenge when they are connected and not in a match.")];
}

/**
 * @param {View} view
 * @param {PlayClient} client
 */
export function challengeList(view, client) {
  return [...client.challenges.values()].map(({ from, game, clock }) =>
    html("div", { class: "panel challenge" },
      html("p", {}, html("strong", {}, from), ` challenges you to ${gameTitle(view, game)}`,
        clock ? `, with the clock ${clock}.` : "."),
      html("p", { class: "actions" },
        button({ class: "primary" }, "Accept", () => client.answerChallenge("accept", from)),
        button({}, "Decline", () => client.answerChallenge("decline", from)))));
}
