import { notice } from "../design/widgets.js";
import { answer } from "./notices.js";

/** Runs `work` unless the form is busy already, and shows its failure. */
export async function whileBusy(form, work) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  answer(form, null);
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  try {
    await work();
  } catch (error) {
    answer(form, notice("error", explain(form, error)));
  } finally {
    form.ariaBusy = null;
  }
}

/** The API names its fields, and the reader knows them by their labels. */
function explain(form, error) {
  const sentences = error.problem?.errors?.map(({ field, message }) => {
    const input = form.querySelector(`[name="${CSS.escape(field)}"]`);
    if (input) input.ariaInvalid = "true";
    const list = form.querySelector(`[data-rows="${CSS.escape(field.split(".")[0])}"]`);
    return `${input?.labels?.[0]?.textContent ?? list?.ariaLabel ?? field}: ${message}`;
  });
  return sentences?.join(" ") ?? error.message;
}
