// A board to play on: the spectators' drawing, under buttons that stay while it is redrawn.

import { columnLetter, drawGrid } from "./board.js";
import { figureList, fill, html } from "./dom.js";

// A finger covers several cells that are smaller, so there a first tap only chooses.
const FINGER_PIXELS = 30;

/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0],
  Home: [0, -Infinity], End: [0, Infinity], PageUp: [-Infinity, 0], PageDown: [Infinity, 0],
};

/**
 * What a screen reader says of a cell.
 * @param {Frame} frame
 * @param {number} row
 * @param {number} column
 */
function describeCell({ board, view }, row, column) {
  const index = row * board[0].length + column;
  const names = {
    cells: `${index + 1}`,
    columns: `column ${column + 1}, row ${row + 1}`,
    edges: `${columnLetter(column)}${row + 1}`,
  };
  return [
    names[view.labels],
    board[row][column] || "empty",
    view.last.includes(index) && "last move",
    view.first_owns.includes(index) && "in a block won by X",
    view.second_owns.includes(index) && "in a block won by O",
  ].filter(Boolean).join(", ");
}

export class PlayBoard {
  /**
   * @param {Frame} frame Gives the size.
   * @param {{played: (move: string) => void, advised: (text: string) => void}} listener
   */
  constructor(frame, listener) {
    this.listener = listener;
    this.frame = frame;
    this.canMove = false;
    this.rows = frame.board.length;
    this.columns = frame.board[0].length;
    this.cursor = Math.floor(this.rows / 2) * this.columns + Math.floor(this.columns / 2);
    this.chosen = -1;
    this.isTouched = false;
    this.cells = frame.board.flat().map((_, index) => {
      const cell = html("button", { type: "button", role: "gridcell" });
      cell.addEventListener("click", () => this.press(index));
      return cell;
    });
    this.grid = html("div", { role: "grid", "aria-label": "Board" }, ...frame.board.map((_, row) =>
      html("div", { role: "row" },
        ...this.cells.slice(row * this.columns, (row + 1) * this.columns))));
    this.grid.addEventListener("keydown", (event) => this.onKey(event));
    this.grid.addEventListener("pointerdown", ({ pointerType }) => {
      this.isTouched = pointerType === "touch";
    });
    this.drawing = html("div", { "aria-hidden": "true" });
    this.numbers = html("div");
    this.element = html("div", { class: this.rows === 1 ? "play-board one-row" : "play-board" },
      html("div", { class: "layers" }, this.drawing, this.grid), this.numbers);
    this.drawn = "";
  }

  focus() {
    this.cells[this.cursor].focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    this.isTouched = false;
    const named = Object.entries(this.frame.view.legal).find(([, move]) => move === event.key);
    if (event.key in STEPS) {
      const [down, right] = STEPS[event.key];
      /** @type {(place: number, size: number) => number} */
      const within = (place, size) => Math.min(Math.max(place, 0), size - 1);
      this.cursor = within(Math.floor(this.cursor / this.columns) + down, this.rows) * this.columns
        + within((this.cursor % this.columns) + right, this.columns);
      this.labelCells();
    } else if (named) {
      this.press(Number(named[0]));
    } else {
      return;
    }
    event.preventDefault();
    this.focus();
  }

  /** @param {number} index */
  press(index) {
    const move = this.frame.view.legal[index];
    const needsSecondTap = this.isTouched && this.cells[index].offsetWidth < FINGER_PIXELS
      && this.chosen !== index;
    this.cursor = index;
    this.chosen = this.canMove && move ? index : -1;
    this.labelCells();
    if (!this.canMove) return;
    if (!move) this.listener.advised("You cannot play there.");
    else if (needsSecondTap) this.listener.advised(`Tap ${move} again to play it.`);
    else this.listener.played(move);
  }

  labelCells() {
    this.cells.forEach((cell, index) => {
      const row = Math.floor(index / this.columns);
      cell.tabIndex = index === this.cursor ? 0 : -1;
      cell.className = index === this.chosen ? "chosen" : "";
      cell.setAttribute("aria-label", describeCell(this.frame, row, index % this.columns));
      const isOpen = this.canMove && index in this.frame.view.legal;
      cell.setAttribute("aria-disabled", String(!isOpen));
    });
  }

  /**
   * @param {Match} match
   * @param {boolean} canMove
   */
  show(match, canMove) {
    this.frame = match;
    this.canMove = canMove;
    const drawn = [match.id, match.moves, match.turn].join();
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.chosen = -1;
      const drawing = drawGrid(match, { isOpen: match.turn !== null, hasEdges: true });
      const [left, top, width, height] =
        String(drawing.getAttribute("viewBox")).split(" ").map(Number);
      this.grid.style.inset = `${-100 * top / height}% ${-100 * left / width}%`;
      fill(this.drawing, drawing);
      const { numbers } = match.view;
      fill(this.numbers,
        numbers.length > 0 && figureList(numbers.map(({ label, value }) => [label, value])));
    }
    this.labelCells();
  }
}
