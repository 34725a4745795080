// Draws any game from its neutral view. Nothing here knows a game by name.

import { figureList, html, svg } from "./dom.js";

const CELL = 10;
// A board with named edges has many small cells, so its marks fill more of them.
const MARK_RADIUS = { cells: 2.4, columns: 1.7, edges: 2.8 };

/**
 * An X or an O around a centre.
 * @param {string} mark
 * @param {{x: number, y: number}} centre
 * @param {number} radius
 * @param {string} classes
 */
export function glyph(mark, { x, y }, radius, classes) {
  if (mark === "O") return svg("circle", { class: `o ${classes}`, cx: x, cy: y, r: radius * 1.08 });
  const size = 2 * radius;
  const d = `M${x - radius} ${y - radius}l${size} ${size}m0 ${-size}l${-size} ${size}`;
  return svg("path", { class: `x ${classes}`, d });
}

/**
 * @param {Frame} frame
 * @param {number} index Row by row from the top left.
 */
function centreOf(frame, index) {
  const columns = frame.board[0].length;
  return { x: ((index % columns) + 0.5) * CELL, y: (Math.floor(index / columns) + 0.5) * CELL };
}

/**
 * @param {{x: number, y: number}} centre
 * @param {number} size
 * @param {string} classes
 */
function tile({ x, y }, size, classes) {
  const corner = { x: x - size / 2, y: y - size / 2 };
  return svg("rect", { class: classes, ...corner, width: size, height: size, rx: 1.3 });
}

/**
 * @param {Frame} frame
 * @param {number} index
 * @param {string} mark
 * @param {{isOpen: boolean, hints: Record<string, string>}} options
 */
function drawCell(frame, index, mark, { isOpen, hints }) {
  const { view } = frame;
  const centre = centreOf(frame, index);
  const classes = [
    "cell",
    mark.toLowerCase(),
    view.last.includes(index) && "last",
    view.winning.includes(index) && "winning",
    isOpen && index in view.legal && "legal",
    index in hints && "hint",
  ].filter(Boolean).join(" ");
  const isRound = view.labels === "columns";
  const label = view.labels === "cells" && (hints[index] || view.legal[index]);
  return svg("g", { class: classes },
    isRound
      ? svg("circle", { class: "ground", cx: centre.x, cy: centre.y, r: 4.4 })
      : tile(centre, 9.2, "ground"),
    mark !== "" && glyph(mark, centre, MARK_RADIUS[view.labels], "mark"),
    label ? svg("text", centre, label) : null);
}

/**
 * The lines between blocks, and a large mark over each block that has been won.
 * @param {Frame} frame
 */
function drawBlocks(frame) {
  const { block_size: size, first_owns: firsts, second_owns: seconds } = frame.view;
  const columns = frame.board[0].length;
  const shapes = [];
  for (let row = 0; size > 0 && row < frame.board.length; row += size) {
    for (let column = 0; column < columns; column += size) {
      const index = row * columns + column;
      const centre = { x: (column + size / 2) * CELL, y: (row + size / 2) * CELL };
      const owner = firsts.includes(index) ? "X" : seconds.includes(index) ? "O" : "";
      const isDecisive = frame.view.winning.some((cell) => {
        const { x, y } = centreOf(frame, cell);
        return Math.max(Math.abs(x - centre.x), Math.abs(y - centre.y)) < (size * CELL) / 2;
      });
      const classes = `block ${owner.toLowerCase()} ${isDecisive ? "decisive" : ""}`;
      shapes.push(tile(centre, size * CELL, classes));
      if (owner) shapes.push(glyph(owner, centre, size * CELL * 0.28, "owner"));
    }
  }
  return shapes;
}

/** @param {number} column */
export function columnLetter(column) {
  return String.fromCharCode("a".charCodeAt(0) + column);
}

/**
 * The names of the columns and rows, where moves are named after them.
 * @param {Frame} frame
 */
function drawEdges(frame) {
  const isLettered = frame.view.labels === "edges";
  const above = frame.board[0].map((_, i) => svg("text", { x: (i + 0.5) * CELL, y: -2.5 },
    isLettered ? columnLetter(i) : i + 1));
  const beside = frame.board.map((_, i) => svg("text", { x: -2.5, y: (i + 0.5) * CELL }, i + 1));
  return isLettered ? [...above, ...beside] : above;
}

/**
 * The board in words: every cell of a small one, and only the marks of a large one.
 * @param {Frame} frame
 */
function describe({ board, view }) {
  if (view.labels !== "edges") {
    return board.map((row) => row.map((mark) => mark || "empty").join(" ")).join("; ");
  }
  const marks = board.flatMap((cells, row) => cells.flatMap((mark, column) =>
    (mark ? [`${mark} at ${columnLetter(column)}${row + 1}`] : [])));
  return marks.join(", ") || "empty";
}

/**
 * @param {Frame} frame
 * @param {{isOpen?: boolean, hasEdges?: boolean, hints?: Record<string, string>}} options Whether
 *   someone is to move; whether to name columns and rows; and moves to point out, by their cells.
 */
export function drawGrid(frame, { isOpen = false, hasEdges = false, hints = {} } = {}) {
  const { board, view } = frame;
  const margin = hasEdges && view.labels !== "cells" ? 5 : 0;
  const size = [board[0].length, board.length].map((cells) => cells * CELL + 2 * margin);
  const attributes = {
    class: `grid ${view.labels}`,
    viewBox: [-margin, -margin, ...size].join(" "),
    role: "img",
    "aria-label": describe(frame),
  };
  return svg("svg", attributes,
    ...board.flat().map((mark, index) => drawCell(frame, index, mark, { isOpen, hints })),
    ...drawBlocks(frame),
    ...(margin ? drawEdges(frame) : []));
}

/**
 * The grid with the view's numbers.
 * @param {Frame} frame
 * @param {Parameters<typeof drawGrid>[1]} options
 */
export function drawBoard(frame, options) {
  const { numbers } = frame.view;
  return html("div", { class: frame.board.length === 1 ? "board strip" : "board" },
    drawGrid(frame, options),
    numbers.length > 0 && figureList(numbers.map(({ label, value }) => [label, value])));
}
