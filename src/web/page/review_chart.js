// Who was ahead after each move of a reviewed match, as a line that can be clicked.

import { html, note, svg } from "./dom.js";

const WIDTH = 300;
const HEIGHT = 110;
const MARGIN = 6;

/**
 * The first seat's score before any move, and after each.
 * @param {Review} review
 */
function firstSeatScores({ moves }) {
  return [moves[0].best_score, ...moves.map(({ score }, ply) => (ply % 2 ? 1 - score : score))];
}

/**
 * The slider and the list of moves do the same for a keyboard, so this is only a picture to it.
 * @param {Review} review Of at least one move.
 * @param {Match} match
 * @param {number} shown How many moves the board shows.
 * @param {(shown: number) => void} go
 */
export function drawReviewChart(review, match, shown, go) {
  const scores = firstSeatScores(review);
  const last = scores.length - 1;
  const step = (WIDTH - 2 * MARGIN) / last;
  /** @param {number} i */
  const x = (i) => MARGIN + i * step;
  /** @param {number} score */
  const y = (score) => MARGIN + (1 - score) * (HEIGHT - 2 * MARGIN);
  const line = `M${scores.map((score, i) => `${x(i)} ${y(score)}`).join("L")}`;
  const caption = `The higher the line, the better for ${match.first} (X); the lower, for ` +
    `${match.second} (O). It is ${review.exact ? "exact" : "an estimate"}. Dots are mistakes.`;
  const chart = svg("svg",
    { id: "review-chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": caption },
    svg("path", { class: "first", d: `${line}V${y(0)}H${x(0)}Z` }),
    svg("path", { class: "second", d: `${line}V${y(1)}H${x(0)}Z` }),
    svg("path", { class: "even", d: `M${x(0)} ${y(0.5)}H${x(last)}` }),
    svg("path", { class: "shown", d: `M${x(Math.min(shown, last))} 0V${HEIGHT}` }),
    svg("path", { class: "line", d: line }),
    ...review.moves.flatMap(({ text }, ply) =>
      (text ? [svg("circle", { cx: x(ply + 1), cy: y(scores[ply + 1]), r: 3.5 })] : [])));
  const frame = html("div", {}, chart);
  frame.onclick = ({ clientX, currentTarget }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    go(Math.round((((clientX - left) / width) * WIDTH - MARGIN) / step));
  };
  return html("div", {}, frame, note(caption));
}
