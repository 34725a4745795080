// The form that starts a match: who you are, which game, and against whom.

import { load } from "./api.js";
import { fill, html, note } from "./dom.js";
import { gameTitle } from "./labels.js";
import { recall, remember } from "./memory.js";

const NAME_PATTERN = /^[a-z\d]{1,32}$/i;
const NAME_ADVICE = "A name is 1 to 32 letters and digits (a-z, 0-9), with no spaces.";

/** @typedef {[string, string][]} Choices Each is a value and its label. */

/** @type {Choices} */
const OPPONENTS = [
  ["house", "The built-in bot"],
  ["friend", "A friend, by a link"],
  ["anyone", "Anyone"],
  ["name", "Someone by name"],
  ["tournament", "A tournament"],
  ["nobody", "Wait for a challenge"],
];

/** @type {Choices} */
const CLOCKS = [
  ["", "None"],
  ["1m+2s", "1 minute, +2 s a move"],
  ["3m+2s", "3 minutes, +2 s a move"],
  ["10m+5s", "10 minutes, +5 s a move"],
];

/** @type {Choices} */
const SEATS = [["", "Either"], ["first", "You"], ["second", "Your opponent"]];

function randomDigits() {
  return [...crypto.getRandomValues(new Uint8Array(8))]
    .map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Choices} choices */
function options(choices) {
  return choices.map(([value, label]) => html("option", { value }, label));
}

/**
 * @param {string} legend
 * @param {string} name
 * @param {Choices} choices
 * @param {string} chosen
 */
function radios(legend, name, choices, chosen) {
  const first = choices.some(([value]) => value === chosen) ? chosen : choices[0][0];
  return html("fieldset", {}, html("legend", {}, legend), ...choices.map(([value, label]) => {
    const input = html("input", { type: "radio", name, value });
    input.checked = value === first;
    return html("label", {}, input, label);
  }));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/** @param {Record<string, string>} attributes */
function textInput(attributes) {
  const input = html("input", { autocapitalize: "none", spellcheck: "false", ...attributes });
  input.addEventListener("input", () => input.setCustomValidity(""));
  return input;
}

/**
 * Whether the input holds what the pattern allows. If not, the browser shows the advice.
 * @param {HTMLInputElement} input
 * @param {RegExp} pattern
 * @param {string} advice
 */
function check(input, pattern, advice) {
  input.setCustomValidity(pattern.test(input.value) ? "" : advice);
  return input.reportValidity();
}

export class PlayForm {
  /**
   * @param {View} view
   * @param {import("./play_client.js").PlayClient} client
   * @param {string[]} levels
   * @param {Record<string, string>} terms From the address.
   * @param {() => void} submitted
   */
  constructor(view, client, levels, terms, submitted) {
    this.view = view;
    this.client = client;
    this.terms = terms;
    this.isInvited = Boolean(terms.invite && terms.vs && terms.game);
    const isHouse = /^(player1$|house:)/i.test(terms.vs || "house:");
    const placeholder = `guest${1000 + Math.floor(9000 * Math.random())}`;
    this.name = textInput({ name: "name", autocomplete: "username", placeholder });
    this.name.value = client.saved.name || recall("name") || "";
    this.token = textInput({ name: "token", type: "password", autocomplete: "current-password" });
    this.token.value = client.saved.token;
    this.secret = html("details", {}, html("summary", {}, "I have a token"),
      field("Token", this.token), note("Only a registered name needs one."));
    this.vs = textInput({ name: "vs", autocomplete: "off", value: isHouse ? "" : terms.vs });
    /** @type {Choices} */
    const named = levels.map((level) => [`house:${level}`, level]);
    this.level = html("select", { name: "level" },
      ...options([["house", "as the host has set it"], ...named]));
    if (named.some(([value]) => value === terms.vs)) this.level.value = terms.vs;
    this.tournament = html("select", { name: "tournament" });
    this.summary = note("");
    this.button = html("button", { class: "primary" }, "Play");

    /** @type {Choices} */
    const games = [...view.games.values()].map(({ name, title }) => [name, title]);
    const opponent = terms.tournament ? "tournament" : isHouse ? "house" : "name";
    const seeks = ["house", "friend", "anyone", "name"];
    /** @type {[HTMLElement, string[]][]} Each with the opponents that it is shown for. */
    this.parts = this.isInvited ? [] : [
      [field("How well it plays", this.level), ["house"]],
      [field("Their name", this.vs), ["name"]],
      [field("Tournament", this.tournament), ["tournament"]],
      [html("div", {}, radios("Game", "game", games, terms.game), this.summary), seeks],
      [html("div", { class: "pair" },
        field("Clock", html("select", { name: "clock" }, ...options(CLOCKS))),
        field("Who starts", html("select", { name: "seat" }, ...options(SEATS)))), seeks],
    ];
    this.element = html("form", { class: "panel play-form", novalidate: "", tabindex: -1 },
      html("h1", {}, this.isInvited
        ? `${terms.vs} invites you to ${gameTitle(view, terms.game)}` : "Play"),
      this.isInvited && this.summary,
      field("Your name", this.name), this.secret,
      !this.isInvited && radios("Against", "opponent", OPPONENTS, opponent),
      ...this.parts.map(([part]) => part), this.button);
    this.element.addEventListener("change", () => this.showParts());
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.submit()) submitted();
    });
    this.showParts();
  }

  /** @param {string} name */
  value(name) {
    return String(new FormData(this.element).get(name) || "");
  }

  showParts() {
    const opponent = this.value("opponent");
    const game = this.view.games.get(this.value("game") || this.terms.game);
    /** @type {Record<string, string>} */
    const verbs =
      { friend: "Make the link", name: "Challenge", tournament: "Enter", nobody: "Wait" };
    for (const [part, opponents] of this.parts) part.hidden = !opponents.includes(opponent);
    fill(this.summary, game ? game.summary : null,
      this.isInvited && this.terms.clock ? ` The clock is ${this.terms.clock}.` : null);
    fill(this.button, verbs[opponent] || "Play");
    if (opponent === "tournament" && !this.tournament.value) this.listTournaments();
  }

  /** One that is running can still be taken up by those who entered it. */
  async listTournaments() {
    /** @type {{tournaments: TournamentSummary[]}} */
    const { tournaments } = await load("tournaments?limit=200", this.view.signal);
    /** @type {Choices} */
    const choices = tournaments.filter(({ state }) => state === "open" || state === "running")
      .map(({ name, game, state }) => [name,
        `${name}: ${gameTitle(this.view, game)}${state === "open" ? "" : " (under way)"}`]);
    fill(this.tournament, ...options(choices.length ? choices : [["", "None is open"]]));
    if (choices.some(([name]) => name === this.terms.tournament)) {
      this.tournament.value = this.terms.tournament;
    }
  }

  /** @returns {{seek?: import("./play_client.js").Seek, tournament?: string} | null} */
  readWish() {
    const { game, vs, clock, invite } = this.terms;
    if (this.isInvited) return { seek: { game, vs, clock, invite } };
    const seek = { game: this.value("game"), clock: this.value("clock"), seat: this.value("seat") };
    switch (this.value("opponent")) {
    case "house":
      return { seek: { ...seek, vs: this.level.value } };
    case "friend":
      return { seek: { ...seek, vs: "anyone", invite: randomDigits() } };
    case "anyone":
      return { seek: { ...seek, vs: "anyone" } };
    case "name":
      this.vs.value = this.vs.value.trim();
      return check(this.vs, NAME_PATTERN, NAME_ADVICE)
        ? { seek: { ...seek, vs: this.vs.value } } : null;
    case "tournament":
      return this.tournament.value ? { tournament: this.tournament.value } : null;
    default:
      return {};
    }
  }

  submit() {
    const typed = this.name.value.trim();
    this.name.value = typed || this.name.placeholder;
    // People paste their whole line of the list of tokens.
    this.token.value = this.token.value.replace(/^.*,/, "").trim();
    const wish = check(this.name, NAME_PATTERN, NAME_ADVICE)
      && check(this.token, /^\S*$/, "A token has no spaces.") && this.readWish();
    if (!wish) return false;
    remember("name", typed);
    this.client.enter({ name: this.name.value, token: this.token.value }, wish);
    return true;
  }

  askForToken() {
    this.secret.open = true;
    this.token.focus();
  }
}
