// Filters as you type. The server does the filtering, so the address can be kept or shared.
import { pageUrl, request } from "../design/api.js";

const form = document.querySelector(".filters");
let latest;

async function filter() {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  const address = (latest = pageUrl("/", Object.fromEntries(chosen)));
  const html = await request("GET", address).then((response) => response.text(), () => "");
  if (address !== latest) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  // Signed out, or not connected: the browser's own navigation says which.
  if (!page.getElementById("found")) return location.assign(address);
  for (const id of ["found", "found-count"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  history.replaceState(null, "", address);
}

let timer;
form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(filter, 120);
});
form.addEventListener("submit", (event) => event.preventDefault());
