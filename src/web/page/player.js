// One player: totals, lab series, each game's standing, the rating's history, and matches.

import { load, repeat } from "./api.js";
import { Tabs, figureList, fill, html, note, panel, refill, table } from "./dom.js";
import { labPanel } from "./lab.js";
import { playLink } from "./play_link.js";
import { drawRatings } from "./rating_chart.js";
import { chosenGame, describeTally, gameTitle, matchList } from "./labels.js";
import { LongList } from "./long_list.js";

const POLL_MS = 2000;
const PAGE_MATCHES = 10;
const PAGE_SERIES = 20;

/**
 * @param {string} player
 * @param {string} game
 * @param {number} [rank]
 */
function rankLink(player, game, rank) {
  const place = new URLSearchParams({ game, player, rank: String(rank) });
  return rank ? html("a", { class: "rank", href: `#/leaderboard?${place}` }, `#${rank}`) : "none";
}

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
    this.matches = new LongList(view, {
      path: `matches?player=${this.name}&limit=${PAGE_MATCHES}`,
      key: "matches",
      more: "Older matches",
      csv: `matches?player=${this.name}&format=csv`,
    }, (matches) => (matches.length ? matchList(view, matches) : note("No match yet.")));
    fill(view.root, this.banner, html("div", { class: "split" },
      html("div", { class: "stack" },
        this.lab,
        panel("By game", this.standings),
        panel("Rating", this.tabs.element, this.plot)),
      panel("Matches", this.matches.element)));
  }

  async showRatings() {
    const game = this.tabs.chosen;
    /** @type {{ratings: RatingPoint[]}} */
    const { ratings } = await load(`players/${this.name}/ratings?game=${game}`, this.view.signal);
    if (game !== this.tabs.chosen) return;
    const ems = this.plot.clientWidth / parseFloat(getComputedStyle(this.plot).fontSize);
    refill(this.plot, ratings.length ? drawRatings(ratings, ems) : note("No rated match yet."));
  }

  /** @param {Player} player */
  async showLab(player) {
    const list = await load(`players/${this.name}/series?limit=${PAGE_SERIES}`, this.view.signal);
    refill(this.lab, labPanel(player, list));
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
      rankLink(player.name, game, one.rank), `${one.rating} ± ${2 * one.deviation}`,
      describeTally(one)]);
    refill(this.standings,
      rows.length ? table(["Game", "Rank", "Rating", "W–L–T"], rows) : note("No result yet."));
    if (!(this.tabs.chosen in player.by_game)) {
      const [busiest] = [...games].sort((a, b) => b[1].played - a[1].played);
      const usual = busiest ? busiest[0] : [...this.view.games.keys()][0];
      this.tabs.choose(chosenGame(this.view) in player.by_game ? chosenGame(this.view) : usual);
    }
    this.tabs.offer([...this.view.games.values()].filter(({ name }) => name in player.by_game));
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
    if (!profile) {
      profile = new PlayerPage(view, player.name);
      profile.matches.follow();
    }
    profile.showTotals(player);
    await Promise.all([profile.showLab(player), profile.showRatings()]);
  });
}
