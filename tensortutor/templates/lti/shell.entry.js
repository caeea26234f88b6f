const frame = document.querySelector("iframe");
const COMFORTABLE_HEIGHT = 760;

// The frame may show only our own pages, so other sites get a window.
function leaveByWindow({ target }) {
  const link = target.closest("a[href^=http]");
  if (link && link.origin !== location.origin) link.target = "_blank";
}

function adopt() {
  const page = frame.contentDocument;
  page?.addEventListener("click", leaveByWindow);
  if (page?.title) document.title = page.title;
}

frame.addEventListener("load", adopt);
adopt();

if (innerHeight < COMFORTABLE_HEIGHT) parent.postMessage({ subject: "lti.frameResize", height: COMFORTABLE_HEIGHT }, "*");
