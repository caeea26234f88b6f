import { recall, remember } from "./preferences.js";

const toggle = document.querySelector("[data-theme-toggle]");
const root = document.documentElement;
const isDark = () =>
  root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

function apply(theme) {
  if (theme) root.dataset.theme = theme;
  toggle.setAttribute("aria-pressed", isDark());
}

apply(recall("theme"));
toggle.addEventListener("click", () => {
  apply(isDark() ? "light" : "dark");
  remember("theme", root.dataset.theme);
});
