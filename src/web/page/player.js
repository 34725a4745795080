// One player: totals, lab series, each game's standing, the rating's history, and matches.

import { load, repeat } from "./api.js";
import { Tabs, button, figureList, fill, html, note, panel, refill, table } from "./dom.js";
import { labPanel } from "./lab.js";
import { playLink } from "./play_link.js";
import { drawRatings } from "./rating_chart.js";
import { gameTitle, matchList } from "./labels.js";

const POLL_MS = 2000;
const PAGE_MATCHES = 10;
const PAGE_SERIES = 20;

class PlayerPage {
  /**
   * @param {View} view
   * @param {string} name
   */
  constructor(view, name) {
    this.view = view;
    this.name = encodeURIComponent(name);
    this.tabs = new Tabs(() => this.showRatings());
    this.banner = html("section", { class: "panel banner" });
    this.lab = html("div");
    this.plot = html("div");
    this.standings = html("div", { class: "standings" });
    this.matches = html("div");
    this.more = button({ hidden: "" }, "Older matches", () => this.showOlder());
    /** @type {string | null} */
    this.next = null;
    this.hasOlder = false;
    const csv = html("a", { href: `matches?player=${this.name}&format=csv` }, "All as CSV");
    fill(view.root, this.banner, html("div", { class: "split" },
      html("div", { class: "stack" },
        this.lab,
        panel("Rating", this.tabs.element, this.plot),
        panel("By game", this.standings)),
      panel("Matches", this.matches, html("p", { class: "caption" }, this.more, csv))));
  }

  async showRatings() {
    const game = this.tabs.chosen;
    /** @type {{ratings: RatingPoint[]}} */
    const { ratings } = await load(`players/${this.name}/ratings?game=${game}`, this.view.signal);
    if (game !== this.tabs.chosen) return;
    refill(this.plot, ratings.length
      ? drawRatings(ratings, this.plot.clientWidth)
      : note("No rated match yet."));
  }

  /** @param {Player} player */
  async showLab(player) {
    const list = await load(`players/${this.name}/series?limit=${PAGE_SERIES}`, this.view.signal);
    refill(this.lab, labPanel(player, list));
  }

  /** @param {string | null} next */
  setNext(next) {
    this.next = next;
    this.more.hidden = next === null;
  }

  async showOlder() {
    const path = this.next;
    if (!path) return;
    this.hasOlder = true;
    this.next = null;
    /** @type {MatchList} */
    const { matches, next } = await load(path, this.view.signal);
    this.matches.append(matchList(this.view, matches));
    this.setNext(next);
  }

  async showNewest() {
    /** @type {MatchList} */
    const { matches, next } =
      await load(`matches?player=${this.name}&limit=${PAGE_MATCHES}`, this.view.signal);
    // Someone who is reading the older ones wants the list to hold still.
    if (this.hasOlder) return;
    refill(this.matches, matches.length ? matchList(this.view, matches) : note("No match yet."));
    this.setNext(next);
  }

  /** @param {Player} player */
  showTotals(player) {
    const { played, wins, losses, ties } = player;
    document.title = `${player.name} · Noughts`;
    refill(this.banner,
      html("h1", {}, player.name, player.registered && html("small", {}, " registered")),
      playLink("Challenge", { vs: player.name }),
      figureList([["played", played], ["wins", wins], ["losses", losses], ["ties", ties]]));
    const games = Object.entries(player.by_game);
    const rows = games.map(([game, one]) => [gameTitle(this.view, game),
      `${one.rating} ± ${2 * one.deviation}`, `${one.wins}–${one.losses}–${one.ties}`]);
    refill(this.standings,
      rows.length ? table(["Game", "Rating", "W–L–T"], rows) : note("No result yet."));
    if (!(this.tabs.chosen in player.by_game)) {
      const [busiest] = [...games].sort((a, b) => b[1].played - a[1].played);
      this.tabs.choose(busiest ? busiest[0] : [...this.view.games.keys()][0]);
    }
    this.tabs.offer(Object.keys(player.by_game));
  }
}

/**
 * @param {View} view
 * @param {string} name
 */
export function showPlayer(view, name) {
  /** @type {PlayerPage | undefined} */
  let profile;
  return repeat(POLL_MS, view.signal, async () => {
    const player = await load(`players/${encodeURIComponent(name)}`, view.signal);
    profile = profile || new PlayerPage(view, player.name);
    profile.showTotals(player);
    await Promise.all([profile.showLab(player), profile.showRatings(), profile.showNewest()]);
  });
}
