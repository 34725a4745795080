// A rating over a player's matches, as a line.

import { svg } from "./dom.js";

const EM = 16;
const HEIGHT = 240;
const MARGIN = { left: 44, right: 12, top: 12, bottom: 28 };

/**
 * Round numbers that enclose the range.
 * @param {number} low
 * @param {number} high
 */
function ticksAround(low, high) {
  const step = [5, 10, 25, 50, 100, 250].find((size) => (high - low) / size <= 4) || 500;
  const first = Math.floor((low - 1) / step);
  const count = Math.ceil((high + 1) / step) - first + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/**
 * @param {RatingPoint[]} points At least one, oldest first.
 * @param {number} ems The width, so that the labels are as large as other text on any screen.
 */
export function drawRatings(points, ems) {
  const width = Math.round(ems * EM);
  const ratings = points.map((point) => point.rating);
  const ticks = ticksAround(Math.min(...ratings), Math.max(...ratings));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const last = points.length - 1;
  /** @param {number} i */
  const x = (i) => MARGIN.left + (last ? i / last : 1) * (right - MARGIN.left);
  /** @param {number} rating */
  const y = (rating) => bottom - ((rating - low) / (high - low)) * (bottom - MARGIN.top);
  const line = `M${ratings.map((rating, i) => `${x(i)} ${y(rating)}`).join("L")}`;
  const label = `Rating from ${ratings[0]} to ${ratings[last]}`;
  return svg("svg",
    { class: "plot", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label },
    ...ticks.flatMap((tick) => [
      svg("path", { class: "rule", d: `M${MARGIN.left} ${y(tick)}H${right}` }),
      svg("text", { x: MARGIN.left - 8, y: y(tick) }, tick),
    ]),
    svg("path", { class: "area", d: `${line}V${bottom}H${x(0)}Z` }),
    svg("path", { class: "line", d: line }),
    svg("circle", { cx: x(last), cy: y(ratings[last]), r: 4 }),
    last > 0 && svg("text", { class: "from", x: x(0), y: HEIGHT - 10 }, `match ${points[0].match}`),
    svg("text", { x: right, y: HEIGHT - 10 }, `match ${points[last].match}`));
}
