// Keeps the points and the attempts left on a problem's page up to date.

import { request } from "../design/api.js";

const terms = document.querySelector("[data-terms]");

document.addEventListener("submission-graded", async () => {
  // The page says so itself when the server is away, and the old figures can stand meanwhile.
  const response = await request("GET", terms.dataset.terms).catch(() => null);
  if (response && !response.redirected) terms.innerHTML = await response.text();
});
