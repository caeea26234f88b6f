import { byId } from "../design/dom.js";
import { DraftKeeper } from "../drafts/keeper.js";
import { showDraftStatus } from "../drafts/status.js";
import "../reports/comparison.js";
import { createFileTabs } from "./file-tabs.js";
import { offerFiles } from "./files.js";
import { offerGrading } from "./grading.js";
import { offerHints } from "./hints.js";
import { offerHistory } from "./history.js";
import { offerParts } from "./parts.js";
import { offerSolution } from "./solution.js";
import { makeResizable } from "./splitter.js";

const host = byId("editor");
const settings = JSON.parse(host.dataset.keeper);
const { slug } = settings;
const answers = Object.fromEntries(JSON.parse(host.dataset.answers));

const keeper = new DraftKeeper(settings, (text) => (editor.text = text));
const editor = createFileTabs(host, {
  text: keeper.text,
  label: "Code editor",
  answers,
  onChange(text) {
    keeper.changed(text);
    document.dispatchEvent(new Event("code-changed"));
  },
});
showDraftStatus(keeper);
keeper.start();

const replace = offerFiles({ slug, answers, starter: host.dataset.starter, editor, keeper });
offerGrading({ slug, editor, keeper });
offerParts(slug);
// An exam has neither.
if (byId("solution")) {
  offerHints();
  offerSolution(byId("solution"), slug);
}
offerHistory(byId("history"), {
  slug,
  userId: settings.draft.user_id,
  editor,
  restore: (code, name) => replace(code, `Restored ${name}.`),
});
document.querySelectorAll(".splitter").forEach(makeResizable);

byId("see-solution").addEventListener("click", () => {
  byId("solution-tab").click();
  byId("solution").focus();
});

byId("loading").remove();
for (const waiting of document.querySelectorAll("[inert]")) waiting.inert = false;
