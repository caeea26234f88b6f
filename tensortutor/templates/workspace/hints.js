import { api } from "../design/api.js";
import { element, rendered, tell } from "../design/dom.js";

export function offerHints(root = document.querySelector("[data-hints]")) {
  const [list, notice, button] = ["ol", ".notice", "button"].map((part) => root.querySelector(part));
  if (!list) return;

  function draw({ total, shown }) {
    for (const { number, html } of shown.slice(list.children.length)) {
      const heading = element("p", { class: "muted small" }, `Hint ${number} of ${total}`);
      list.append(element("li", { class: "card stack tight", tabindex: -1 }, heading, rendered(html, "prose")));
    }
    list.hidden = !shown.length;
    button.lastChild.textContent = `Show hint ${shown.length + 1} of ${total}`;
    button.hidden = shown.length === total;
  }

  draw(JSON.parse(root.dataset.hints));
  button.addEventListener("click", async () => {
    try {
      draw(await api("PUT", `/problems/${root.dataset.slug}/hints/${list.children.length + 1}`));
      tell(notice, "");
      if (button.hidden) list.lastChild.focus();
    } catch (error) {
      tell(notice, error.message);
    }
  });
}
