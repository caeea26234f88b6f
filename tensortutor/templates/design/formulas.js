// A formula that is too wide for its column scrolls, so it needs a tab stop. The others do not.
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", 0);
    else target.removeAttribute("tabindex");
  }
});

export function watchFormulas(root) {
  for (const formula of root.querySelectorAll("math[display=block]")) observer.observe(formula);
}
