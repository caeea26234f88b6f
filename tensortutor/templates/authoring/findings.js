// Draws what the verifier found, for the editor and for an import.
import { element } from "../design/dom.js";
import { button, notice } from "../design/widgets.js";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function detail({ message, before, after }) {
  if (before === undefined) return [element("p", {}, message)];
  return [element("del", {}, before), element("ins", {}, after)];
}

/** With `open(finding)`, each place is a button that leads there. */
export function findingList(findings, open) {
  const items = findings.map((finding) => {
    const where = finding.line ? `${finding.file}:${finding.line}` : finding.file;
    const place = open ? button(where, () => open(finding)) : element("strong", {}, where);
    return element("li", {}, place, ...detail(finding));
  });
  return element("ul", { class: "findings plain-list" }, ...items);
}

/** Nothing where no mutants were made, as for a worksheet. */
export function mutantReport({ survivors, mutants_made: made, mutants_tried: tried }, open) {
  if (!made) return [];
  const untried = tried < made ? ` There was no time for ${made - tried} more.` : "";
  const slips = `${counted(tried, "slip")} written into your solution`;
  if (!survivors.length) return [notice("success", `The cases caught all ${slips}.${untried}`)];
  const advice = "Add a case that catches each, unless the change makes no difference.";
  return [
    notice("warning", `${survivors.length} of ${slips} still got full marks. ${advice}${untried}`),
    findingList(survivors, open),
  ];
}
