// The view for playing.

import { fill, note, panel } from "./dom.js";

/** @param {View} view */
export async function showPlay(view) {
  document.title = "Play · Noughts";
  fill(view.root, panel("Play", note("This server does not yet take players from a browser.")));
}
