import type { ShownField } from "../engine/forms/shown.ts";

type Line = ShownField[];

/** A line of a table before a change and after it. One that was added or removed has only one of the two. */
export interface LineChange {
  kind: "same" | "changed" | "added" | "removed";
  /** As it is now, or as it was if it has been removed. A cell that was changed has its old value as `before`. */
  cells: (ShownField & { before?: ShownField["value"] })[];
}

const empty = JSON.stringify({ kind: "empty" });

/** The share of the cells that are filled in on either side and are the same on both. */
function likeness(one: string[], other: string[]): number {
  const filled = one.flatMap((text, index) => (text === empty && other[index] === empty ? [] : text === other[index]));
  return filled.length ? filled.filter(Boolean).length / filled.length : 1;
}

/**
 * Lines have no identity, so the most alike are taken for the same line, and among equals the nearest. Whatever is paired,
 * every value of both sides is in the result. It is in the new order, with a removed line where it stood.
 */
export function lineChanges(before: Line[], after: Line[]): LineChange[] {
  const textsOf = (lines: Line[]) => lines.map((cells) => cells.map(({ value }) => JSON.stringify(value)));
  const [olds, news] = [textsOf(before), textsOf(after)];
  const pairs = news
    .flatMap((texts, now) => olds.map((old, was) => ({ was, now, likeness: likeness(old, texts) })))
    // One date in common among many columns makes no line the other's successor.
    .filter(({ likeness }) => likeness >= 1 / 3)
    .sort((a, b) => b.likeness - a.likeness || Math.abs(a.was - a.now) - Math.abs(b.was - b.now));
  const [wasAt, kept] = [new Map<number, number>(), new Set<number>()];
  for (const { was, now } of pairs) {
    if (wasAt.has(now) || kept.has(was)) continue;
    wasAt.set(now, was);
    kept.add(was);
  }

  const removedAfter = (place: number): LineChange[] => {
    const next = before.findIndex((_, index) => index > place && kept.has(index));
    return before.slice(place + 1, next < 0 ? undefined : next).map((cells) => ({ kind: "removed", cells }));
  };
  const changes = after.flatMap((line, now): LineChange[] => {
    const was = wasAt.get(now);
    if (was === undefined) return [{ kind: "added", cells: line }];
    const cells = line.map((cell, column): LineChange["cells"][number] =>
      olds[was]?.[column] === news[now]?.[column] ? cell : { ...cell, before: before[was]?.[column]?.value },
    );
    return [{ kind: cells.some((cell) => cell.before) ? "changed" : "same", cells }, ...removedAfter(was)];
  });
  return [...removedAfter(-1), ...changes];
}
