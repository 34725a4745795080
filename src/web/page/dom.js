// Building elements. Strings become text nodes, never markup.

import { remember } from "./memory.js";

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
 * Nodes with one key stand for the same thing. A row of a list is known by where it leads.
 * @param {Node} node
 */
function keyOf(node) {
  const link = node instanceof Element && node.matches("li, tr") && node.querySelector("a");
  return node.nodeName + (link ? link.href : "");
}

/**
 * Makes the node like the draft, whose children it may take.
 * @param {Node} node
 * @param {Node} draft
 */
function patch(node, draft) {
  if (!(node instanceof Element && draft instanceof Element)) {
    if (node.nodeValue !== draft.nodeValue) node.nodeValue = draft.nodeValue;
    return;
  }
  if (node instanceof HTMLElement && draft instanceof HTMLElement) node.onclick = draft.onclick;
  for (const name of node.getAttributeNames()) {
    if (!draft.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of draft.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, [...draft.childNodes]);
}

/**
 * The child that holds the focus is never moved, which would lose it. A row that holds it stays
 * even when it is no longer wanted.
 * @param {Element} element
 * @param {Node[]} drafts
 */
function patchChildren(element, drafts) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const child of element.childNodes) {
    const key = keyOf(child);
    unused.set(key, [...(unused.get(key) || []), child]);
  }
  const wanted = drafts.map((draft) => {
    const old = (unused.get(keyOf(draft)) || []).shift();
    if (old && (!old.isEqualNode(draft) || hasButtons(old))) patch(old, draft);
    return old || draft;
  });
  for (const child of [...unused.values()].flat()) {
    if (keyOf(child) !== child.nodeName && hasFocus(child)) wanted.push(child);
    else child.remove();
  }
  /** @type {Node | null} */
  let next = element.firstChild;
  for (const child of wanted) {
    if (child === next || hasFocus(child)) next = child.nextSibling;
    else element.insertBefore(child, next);
  }
}

/** @param {Node} node */
function hasFocus(node) {
  return node.contains(document.activeElement);
}

/**
 * Buttons that look alike may still do different things.
 * @param {Node} node
 */
function hasButtons(node) {
  return node instanceof Element && (node.matches("button") || !!node.querySelector("button"));
}

/**
 * As fill(), but changes the nodes that are there, so that focus and selection survive. The
 * children are only drafts: keep no hold of them, and give them no listener but button()'s.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  patchChildren(element, [...html("div", {}, ...children).childNodes]);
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
  element.onclick = pressed;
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

/**
 * Of a group's links and buttons, Tab reaches only one: the focused, the pressed, or the first.
 * @param {HTMLElement} group
 */
export function offerOneTabStop(group) {
  const all = [...group.querySelectorAll("a[href], button")];
  const stop = all.find(hasFocus) || group.querySelector("[aria-pressed=true]") || all[0];
  for (const one of all) one.setAttribute("tabindex", one === stop ? "0" : "-1");
}

/**
 * The arrow keys reach the others.
 * @param {HTMLElement} group
 */
export function arrowsMoveFocus(group) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  group.addEventListener("keydown", (event) => {
    const all = [...group.querySelectorAll("a[href], button")];
    const next = all[all.findIndex(hasFocus) + steps[event.key]];
    if (!(next instanceof HTMLElement) || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    offerOneTabStop(group);
  });
  return group;
}

/** A button for each game, of which one is chosen. The visitor's choice is remembered. */
export class Tabs {
  /** @param {() => void} changed Called when the visitor chooses. */
  constructor(changed) {
    this.element =
      arrowsMoveFocus(html("div", { class: "tabs", role: "toolbar", "aria-label": "Game" }));
    this.changed = changed;
    this.chosen = "";
  }

  /** @param {Game[]} games */
  offer(games) {
    refill(this.element, ...games.map(({ name, title }) =>
      button({ id: `tab-${name}`, value: name }, title, () => {
        remember("game", name);
        this.choose(name);
        this.changed();
      })));
    this.choose(this.chosen);
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = name;
    for (const tab of this.element.querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", String(tab.value === name));
    }
    offerOneTabStop(this.element);
  }
}
