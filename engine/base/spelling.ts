/** Whether so many letters added, dropped or changed turn one word into the other. */
export function isWithinEdits(edits: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > edits) return false;
  if (!a || !b) return true;
  if (a[0] === b[0]) return isWithinEdits(edits, a.slice(1), b.slice(1));
  const rests: [string, string][] = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
  ];
  return edits > 0 && rests.some((pair) => isWithinEdits(edits - 1, ...pair));
}
