// The parts of ui.html that scripts make too.
import { element } from "./dom.js";

export const notice = (tone, ...content) =>
  element("div", { class: `notice ${tone}`, role: tone === "error" ? "alert" : "status" }, element("div", {}, ...content));

export function button(label, action) {
  const node = element("button", { class: "button small", type: "button" }, label);
  node.addEventListener("click", action);
  return node;
}
