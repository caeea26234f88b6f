// The ARIA window splitter. It sets its parent's --share, the first pane's part in a hundred.
import { recall, remember } from "../design/preferences.js";

const KEY_STEPS = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4, Home: -100, End: 100 };
// A click moves to the next of these, for whoever cannot drag.
const STOPS = [30, 50, 70];

export function makeResizable(splitter) {
  const name = `share:${splitter.getAttribute("aria-controls")}`;
  let share, start, wasDragged;

  function set(wanted) {
    share = Math.max(splitter.ariaValueMin, Math.min(splitter.ariaValueMax, wanted));
    splitter.ariaValueNow = Math.round(share);
    splitter.parentElement.style.setProperty("--share", share);
    remember(name, share);
  }

  set(Number(recall(name) ?? splitter.ariaValueNow));
  splitter.addEventListener("keydown", (event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    set(share + KEY_STEPS[event.key]);
  });
  splitter.addEventListener("pointerdown", ({ pointerId, x, y }) => {
    splitter.setPointerCapture(pointerId);
    [start, wasDragged] = [{ x, y }, false];
  });
  splitter.addEventListener("pointermove", ({ pointerId, x, y }) => {
    if (!splitter.hasPointerCapture(pointerId)) return;
    wasDragged ||= Math.hypot(x - start.x, y - start.y) > 3;
    const box = splitter.parentElement.getBoundingClientRect();
    if (wasDragged) set(100 * (splitter.ariaOrientation === "vertical" ? (x - box.left) / box.width : (y - box.top) / box.height));
  });
  splitter.addEventListener("click", () => wasDragged || set(STOPS.find((stop) => stop > share) ?? STOPS[0]));
}
