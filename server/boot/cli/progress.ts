import type { Progress } from "../../backup/contents.ts";

const everyMs = 1000;

export const figure = (count: number) => count.toLocaleString("en");

/** On standard error, at most once a second. A terminal gets one line that is rewritten. */
export function showProgress(stage: string): Progress {
  const { stderr } = process;
  let shownAt = Date.now();
  return (done, total) => {
    const isOver = done >= total;
    if (!isOver && Date.now() - shownAt < everyMs) return;
    shownAt = Date.now();
    const line = `${stage}: ${figure(done)} of ${figure(total)} rows (${Math.floor((100 * done) / total)}%)`;
    stderr.write(line + (stderr.isTTY && !isOver ? "\r" : "\n"));
  };
}
