import { api } from "../design/api.js";

const PAUSE_MS = 700;
const card = document.querySelector("[data-regrade]");

async function follow() {
  // A regrade outlives a restart of the server, so a failed request is only a reason to wait.
  const regrade = await api("GET", card.dataset.regrade).catch(() => null);
  if (regrade && regrade.stage !== "running") return location.reload();
  if (regrade) card.querySelector("progress").value = card.querySelector("[data-done]").textContent = regrade.done;
  setTimeout(follow, PAUSE_MS);
}

follow();
