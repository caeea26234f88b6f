// Draws the report of a roster that has not been imported yet.

import { element } from "../design/dom.js";

const MOST_ROWS = 500;
const MOST_NAMED = 20;
const SYSTEMS = { canvas: "a Canvas export", moodle: "a Moodle export", blackboard: "a Blackboard export", brightspace: "a Brightspace export" };

const badge = (tone, text) => element("span", { class: `badge ${tone}` }, text);
const andMore = (list, shown) => (list.length > shown ? [`and ${list.length - shown} more`] : []);

function outcome({ action, active, changes }) {
  if (action === "staff") return badge("neutral", "Stays on the staff");
  if (action === "unchanged") return badge("neutral", "No change");
  if (!active) return badge("warning", "Listed as dropped");
  if (action === "add") return badge("success", "New");
  const words = { active: "back in the course", self_declared: "matched with who joined by code" };
  return badge("info", `Update: ${changes.map((field) => words[field] ?? field.replaceAll("_", " ")).join(", ")}`);
}

function personRow(person) {
  const cells = [person.row, person.name, person.email, person.username, person.student_id, person.groups.join(", "), outcome(person)];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell ?? "")));
}

export function showPreview(form, { added, updated, unchanged, people, missing, skipped, table }) {
  const read = `Read as ${SYSTEMS[table.system] ?? "a plain list"}`;
  form.querySelector("[data-summary]").textContent = `${read}: ${added} new, ${updated} to update, ${unchanged} unchanged.`;

  const absent = form.querySelector("[data-missing]");
  const names = missing.slice(0, MOST_NAMED).map((member) => member.name || member.email || member.username || member.student_id);
  absent.hidden = !missing.length;
  absent.firstElementChild.textContent = `In the course but not in this file: ${[...names, ...andMore(missing, MOST_NAMED)].join(", ")}.`;
  form.elements.drop_missing.checked = false;

  const passedOver = skipped.slice(0, MOST_NAMED).map(({ row, reason }) => `Row ${row} is passed over. ${reason}`);
  const list = form.querySelector("[data-skipped]");
  list.hidden = !skipped.length;
  list.replaceChildren(...[...passedOver, ...andMore(skipped, MOST_NAMED)].map((text) => element("li", {}, text)));

  // In a long file, the few rows that change someone are the ones to check.
  const ranks = ["update", "add", "staff", "unchanged"];
  const ordered = people.toSorted((a, b) => ranks.indexOf(a.action) - ranks.indexOf(b.action));
  const rest = andMore(people, MOST_ROWS).map((text) => element("tr", {}, element("td", { colspan: 7 }, text)));
  form.querySelector("tbody").replaceChildren(...ordered.slice(0, MOST_ROWS).map(personRow), ...rest);
  form.hidden = false;
}
