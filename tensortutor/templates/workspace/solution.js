import { api } from "../design/api.js";
import { rendered } from "../design/dom.js";

export function offerSolution(panel, slug) {
  const [locked, reason, giveUp, solution] = ["[data-locked]", "[data-reason]", "button", "[data-solution]"].map((part) =>
    panel.querySelector(part),
  );

  async function show(answer) {
    try {
      solution.replaceChildren(rendered((await answer).html, "prose"));
      locked.hidden = true;
    } catch (error) {
      solution.replaceChildren();
      reason.textContent = error.message;
      giveUp.hidden = error.problem.code !== "not-solved";
      locked.hidden = false;
    }
  }

  const load = () => show(api("GET", `/problems/${slug}/solution`));
  panel.addEventListener("shown", load);
  document.addEventListener("submission-graded", () => panel.hidden || load());
  giveUp.addEventListener("click", async () => {
    await show(api("POST", `/problems/${slug}/give-up`));
    panel.focus();
  });
}
