// Sends the forms of parts.html's api_form. A refusal leaves all that was typed in place.

import { api, pageUrl } from "../design/api.js";
import { forgetForBack } from "../design/back.js";
import { element } from "../design/dom.js";
import { leaveFor } from "../design/once.js";
import { notice } from "../design/widgets.js";
import { whileBusy } from "./busy.js";
import { valuesOf } from "./form-values.js";
import { answer, keepForNextPage } from "./notices.js";

// A form that may have arrived is sent again under the same key, and so takes effect once.
let last = null;

function keyFor(form, values) {
  // Other methods do no harm twice, and a link that was lost must be made again.
  if (form.dataset.method !== "POST" || "showsLink" in form.dataset) return {};
  const sent = JSON.stringify([form.dataset.path, values]);
  if (last?.sent !== sent) last = { sent, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return { "X-Form-Key": last.key };
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.path || event.defaultPrevented) return;
  event.preventDefault();
  await whileBusy(form, () => send(form, valuesOf(form, event.submitter)));
});

async function send(form, values) {
  const { method, path, then } = form.dataset;
  let result;
  try {
    result = await api(method, path, Object.keys(values).length ? values : undefined, { headers: keyFor(form, values) });
  } catch (error) {
    // What it made has an id that only the lost answer held.
    if (error.problem.code === "done-already") return finish(error.message, then?.includes("{id}") ? undefined : then);
    // The API wants to be sure, and names the fields that say so.
    const confirmation = error.problem.confirm_with;
    if (!confirmation) throw error;
    return confirm(error.message) && send(form, { ...values, ...confirmation });
  }
  if ("showsLink" in form.dataset) return answer(form, linkNotice(form.dataset.showsLink, result.url));
  await finish(form.dataset.notice, then?.replace("{id}", result?.id));
}

function finish(text, next = location.pathname + location.search) {
  last = null;
  if (text) keepForNextPage(text);
  forgetForBack();
  return leaveFor(pageUrl(next));
}

function linkNotice(advice, url) {
  const copy = element("button", { class: "button small", type: "button", "data-copy": url }, "Copy link");
  const link = element("div", { class: "row" }, element("code", { class: "copyable" }, url), copy);
  return notice("success", element("p", {}, advice), link);
}
