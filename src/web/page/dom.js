// Building elements. Strings become text nodes, never markup.

/** @typedef {Node | string | number | null | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * Replaces the element's children. null and false stand for nothing.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.filter((child) => child !== null && child !== false);
  element.replaceChildren(...present.map((one) => (one instanceof Node ? one : String(one))));
}

/**
 * As fill(), but leaves alone what would look the same, so that focus and selection survive.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const draft = /** @type {Element} */ (element.cloneNode());
  fill(draft, ...children);
  if (!draft.isEqualNode(element)) element.replaceChildren(...draft.childNodes);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {Child} label
 * @param {() => void} pressed
 */
export function button(attributes, label, pressed) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", pressed);
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return html("section", { class: "panel" }, html("h2", {}, title), ...children);
}

/** @param {string} text */
export function note(text) {
  return html("p", { class: "quiet" }, text);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  return html("table", {},
    html("thead", {}, html("tr", {}, ...headings.map((text) => html("th", {}, text)))),
    html("tbody", {},
      ...rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell))))));
}

/** @param {[string, number][]} figures Each with its label. */
export function figureList(figures) {
  return html("dl", { class: "figures" }, ...figures.map(([label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, value.toLocaleString("en")))));
}

/** A row of buttons, of which one is chosen. */
export class Tabs {
  /** @param {() => void} changed Called when the visitor chooses. */
  constructor(changed) {
    this.element = html("div", { class: "tabs", role: "group", "aria-label": "Game" });
    this.changed = changed;
    this.chosen = "";
    this.isPicked = false; // By the visitor.
  }

  /** @param {string[]} names */
  offer(names) {
    refill(this.element, ...names.map((name) =>
      button({ value: name, "aria-pressed": String(name === this.chosen) }, name, () => {
        this.isPicked = true;
        this.choose(name);
        this.changed();
      })));
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = name;
    for (const tab of this.element.querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", String(tab.value === name));
    }
  }
}
