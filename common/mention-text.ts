// Where a comment mentions someone. An input method for Chinese may give the full-width sign, and no space before it.

/** Not the one inside an email address. */
const sign = String.raw`(?<![\w.+-])[@＠]`;

export const hasMentionSign = (text: string) => new RegExp(sign).test(text);

/** For each sign: the `rest` of its line, a `word` that any name there must hold, and what to call it if it names nobody. */
export function mentionsIn(text: string) {
  return [...text.matchAll(new RegExp(`${sign}(?=([\\p{L}\\p{N}].{0,99}))`, "gu"))].map(([, rest = ""]) => ({
    rest,
    word: /^(\p{Script=Han}{1,2}|[^\p{Script=Han}\s\p{P}]+)/u.exec(rest)?.[0] ?? rest,
    shown: `@${/^[^\s,;，。；、@＠]{1,20}/u.exec(rest)?.[0]}`,
  }));
}

/** The mention that the caret is in: where its sign is, and what has been typed after it. */
export function mentionAt(text: string, caret: number): { start: number; typed: string } | undefined {
  const found = new RegExp(`${sign}((?:[^@＠\\s][^@＠\\n]{0,39})?)$`).exec(text.slice(0, caret));
  return found ? { start: found.index, typed: found[1] ?? "" } : undefined;
}
