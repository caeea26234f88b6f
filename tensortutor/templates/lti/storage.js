// LTI Platform Storage: the LMS's page keeps a value for a frame that can have no cookie.

const PATIENCE_MS = 3000;
const REPEAT_MS = 250;

function keeper(target) {
  try {
    return target === "_parent" ? parent : parent.frames[target];
  } catch {
    return undefined; // The LMS's page has no frame of that name yet.
  }
}

/** Resolves to the LMS's answer, or to null if it refuses or stays silent. */
export function askPlatform(target, lmsUrl, message) {
  const { origin } = new URL(lmsUrl);
  const id = `${message.subject}/${message.key}`;
  const send = () => keeper(target)?.postMessage({ ...message, message_id: id }, origin);
  // The frame that answers may still be loading.
  const repeating = setInterval(send, REPEAT_MS);
  return new Promise((resolve) => {
    addEventListener("message", ({ origin: from, data }) => {
      const isAnswer = data?.subject === `${message.subject}.response` && data.message_id === id;
      if (from === origin && isAnswer) resolve(data.error ? null : data);
    });
    setTimeout(resolve, PATIENCE_MS, null);
    send();
  }).finally(() => clearInterval(repeating));
}
