// One of the API's lists, to which the visitor can add pages. All that is shown stays up to date.

import { load, pause, repeat } from "./api.js";
import { button, html, refill } from "./dom.js";

const POLL_MS = 2000; // For each page that is shown.

export class LongList {
  /**
   * @param {View} view
   * @param {{path: string, key: string, more: string, csv: string}} list The first page's path,
   *   the name of its array, the button's label, and the path of the whole list.
   * @param {(items: any[]) => Element} draw
   */
  constructor(view, list, draw) {
    this.view = view;
    this.list = list;
    this.draw = draw;
    this.items = html("div");
    this.more = button({ hidden: "" }, list.more, () => {
      view.place.pages++;
      this.refresh();
    });
    this.element = html("div", { class: "long-list" }, this.items,
      html("p", { class: "caption" }, this.more, html("a", { href: list.csv }, "All as CSV")));
    this.latestRefresh = 0;
  }

  async refresh() {
    const refresh = ++this.latestRefresh;
    const items = [];
    /** @type {string | null} */
    let next = this.list.path;
    for (let pages = 0; next && pages < this.view.place.pages; pages++) {
      /** @type {Record<string, any>} */
      const page = await load(next, this.view.signal);
      items.push(...page[this.list.key]);
      next = page.next;
    }
    if (refresh !== this.latestRefresh) return;
    refill(this.items, this.draw(items));
    const last = [...this.items.querySelectorAll("a")].pop();
    if (!next && last && document.activeElement === this.more) last.focus({ preventScroll: true });
    this.more.hidden = !next;
  }

  follow() {
    return repeat(POLL_MS, this.view.signal, async () => {
      await this.refresh();
      await pause(POLL_MS * (this.view.place.pages - 1));
    });
  }
}
