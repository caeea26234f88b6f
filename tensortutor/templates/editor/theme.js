import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null, tags.meta], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.escape], color: "var(--code-string)" },
  { tag: tags.number, color: "var(--code-number)" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.function(tags.definition(tags.variableName))],
    color: "var(--code-function)",
  },
  { tag: tags.className, color: "var(--code-type)" },
  { tag: tags.comment, color: "var(--code-comment)" },
]);

const tint = (colour, percent) => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;
const control = {
  minHeight: "1.75rem",
  border: "1px solid var(--border-strong)",
  borderRadius: "6px",
  background: "var(--surface)",
  color: "inherit",
  font: "inherit",
};

const chrome = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)", color: "var(--text)", fontSize: "0.84375rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-code)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "0.6rem 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--code-comment)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.75rem", padding: "0 0.7rem 0 0.5rem" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: tint("--accent", 6) },
  "&.cm-focused .cm-activeLineGutter": { background: tint("--accent", 6), color: "var(--text)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: tint("--accent", 22),
  },
  ".cm-selectionMatch": { background: tint("--accent", 12) },
  "&.cm-focused .cm-matchingBracket": { background: "none", outline: "1px solid var(--border-strong)" },
  ".cm-searchMatch": { background: "var(--warning-soft)", outline: "1px solid var(--warning)" },
  ".cm-searchMatch-selected": { outlineWidth: "2px" },
  ".cm-errorLine, &.cm-focused .cm-errorLine": { background: tint("--error", 9), boxShadow: "inset 3px 0 var(--error)" },
  ".cm-errorMessage": {
    padding: "0.2rem 0.75rem",
    background: "var(--error-soft)",
    color: "var(--error)",
    boxShadow: "inset 3px 0 var(--error)",
    font: "500 0.8125rem/1.5 var(--font-text)",
    whiteSpace: "pre-wrap",
    contain: "inline-size",
  },
  ".cm-panels": { zIndex: 1, background: "var(--surface-sunken)", color: "inherit" },
  ".cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-textfield, .cm-button": control,
  ".cm-panel.cm-search label": { display: "inline-flex", alignItems: "center", minHeight: "1.75rem", fontSize: "inherit" },
  ".cm-panel.cm-search [name=close]": { width: "1.5rem", height: "1.5rem", color: "inherit" },
  ".cm-tooltip": {
    overflow: "hidden",
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--surface)",
    boxShadow: "var(--shadow-raised)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-code)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.25rem 0.6rem" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-solid)", color: "var(--on-accent)" },
});

export const theme = [chrome, syntaxHighlighting(colours)];
