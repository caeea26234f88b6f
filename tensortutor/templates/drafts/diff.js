import { diffLines } from "diff";
import { element } from "../design/dom.js";

const LONGEST_SEARCH_MS = 500;

/** Every line of both texts. Removed and added ones have a sign, as well as a colour. */
export function diffView(before, after, beforeName, afterName) {
  if (before === after) return element("p", { class: "muted small" }, "They are the same.");
  const changes = diffLines(before, after, { timeout: LONGEST_SEARCH_MS, ignoreNewlineAtEof: true, stripTrailingCr: true }) ?? [
    { removed: true, value: before },
    { added: true, value: after },
  ];
  const lines = element("pre");
  for (const { added, removed, value } of changes) {
    const tag = added ? "ins" : removed ? "del" : "span";
    for (const line of value.replace(/\n$/, "").split("\n")) lines.append(element(tag, {}, `${line}\n`));
  }
  const legend = element("p", { class: "muted small" }, `− only in ${beforeName}, + only in ${afterName}`);
  return element("div", { class: "diff", role: "group", "aria-label": "Differences", tabindex: 0 }, legend, lines);
}
