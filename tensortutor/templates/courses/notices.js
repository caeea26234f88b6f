import { notice } from "../design/widgets.js";

const KEPT = "tensortutor:course-notice";

/** Shows `shown` at the end of `form`, in place of the one before. With none, only clears it. */
export function answer(form, shown) {
  form.querySelector("[data-answer]")?.remove();
  if (!shown) return;
  shown.dataset.answer = "";
  form.append(shown);
  shown.scrollIntoView({ block: "nearest" });
}

// A frame with third-party storage blocked throws on any use of it, and can do without the notice.
export function keepForNextPage(text) {
  try {
    sessionStorage.setItem(KEPT, text);
  } catch {}
}

export function showKept() {
  try {
    const text = sessionStorage.getItem(KEPT);
    sessionStorage.removeItem(KEPT);
    if (text) document.querySelector("main").prepend(notice("success", text));
  } catch {}
}
