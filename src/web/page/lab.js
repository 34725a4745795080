// A player's lab series, and for a student whether the lab is complete.

import { html, note, panel } from "./dom.js";
import { describeTime, sentence } from "./labels.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  quit: "quit properly",
  closed: "closed without quitting",
  "cut-off": "cut off for a mistake",
  timeout: "ran out of time",
  aborted: "ended by the server",
};
const GOAL = "To complete it, give your lab code as your name, play two matches to the end on " +
  "one connection, and then have your client send the words for quitting.";

/** @param {LabGrade} grade */
function describeGrade(grade) {
  if (grade.completed_at) {
    return [html("p", { class: "verdict complete" }, "✓ The lab is complete",
      html("small", {}, ` since ${describeTime(grade.completed_at)}`))];
  }
  return [
    html("p", { class: "verdict" }, "The lab is not complete yet"),
    note(GOAL),
    grade.last_problem !== null && html("p", { class: "notice" },
      html("strong", {}, "What went wrong last: "), sentence(grade.last_problem)),
  ];
}

/**
 * @param {LabSeries} series
 * @param {boolean} isStudent
 */
function describeOutcome(series, isStudent) {
  if (isStudent && !series.registered) return "No credit";
  if (series.complete) return "Complete";
  return series.ending ? "Not complete" : "Still connected";
}

/**
 * @param {LabSeries} series
 * @param {boolean} isStudent
 */
function seriesItem(series, isStudent) {
  const { played, wins, losses, ties } = series;
  const outcome = describeOutcome(series, isStudent);
  const facts = [
    series.repeats > 1 && `${series.repeats} series`,
    `${played} ${played === 1 ? "match" : "matches"}`,
    played > 0 && `won ${wins}, lost ${losses}, tied ${ties}`,
    series.ending && ENDINGS[series.ending],
    `dialect ${series.dialect}`,
  ];
  return html("li", {},
    html("p", { class: "caption" },
      html("strong", { class: outcome === "Complete" ? "complete" : "" }, outcome),
      html("time", { datetime: series.started_at }, describeTime(series.started_at))),
    html("p", {}, facts.filter(Boolean).join(" · ")),
    series.detail !== null && note(sentence(series.detail)));
}

/**
 * Null for a player who has nothing to do with the lab.
 * @param {Player} player
 * @param {SeriesList} list The newest.
 */
export function labPanel(player, { series, next }) {
  if (!player.lab && series.length === 0) return null;
  const all = `players/${encodeURIComponent(player.name)}/series?format=csv`;
  return panel("Lab",
    ...(player.lab ? describeGrade(player.lab) : []),
    series.length
      ? html("ol", { class: "series" }, ...series.map((one) => seriesItem(one, !!player.lab)))
      : note("No client has connected with this player's lab code."),
    next !== null &&
      html("p", { class: "caption" }, html("a", { href: all }, "All series as CSV")));
}
