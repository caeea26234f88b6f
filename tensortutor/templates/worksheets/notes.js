// A worksheet has one draft. It holds the typed answers of each recent variant, one to a line.

const VARIANTS_KEPT = 20;

const otherLines = (text, id) => text.split("\n").filter((line) => line && !line.startsWith(`${id} `));

export function answersIn(text, id) {
  const line = text.split("\n").find((each) => each.startsWith(`${id} `));
  try {
    return JSON.parse(line.slice(`${id} `.length));
  } catch {
    // There is no such line, or a script has saved some other text as the draft.
    return null;
  }
}

export function withAnswers(text, id, answers) {
  return [`${id} ${JSON.stringify(answers)}`, ...otherLines(text, id)].slice(0, VARIANTS_KEPT).join("\n");
}
