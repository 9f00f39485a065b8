import { z } from "zod";
import type { Fact, Subject } from "./subject.ts";

export const differenceSchema = z.object({
  change: z.enum(["added", "removed", "changed"]),
  kind: z.string(),
  name: z.string(),
  /** A line with neither value says only that something has changed. */
  lines: z.array(z.object({ label: z.string(), before: z.string().nullable(), after: z.string().nullable() })),
});
export type Difference = z.output<typeof differenceSchema>;

/** Each item of `after` with the one of the same key or else alias, then those that only `before` has. */
function paired<Item extends { key: string; alias?: string }>(before: Item[], after: Item[]) {
  const [earlier, keys] = [new Map(before.map((item) => [item.key, item])), new Set(after.map(({ key }) => key))];
  const left = new Map(before.filter(({ key }) => !keys.has(key)).map((item) => [item.alias ?? item, item]));
  const pairs = after.map((item): [Item | undefined, Item | undefined] => {
    const same = earlier.get(item.key) ?? left.get(item.alias ?? item);
    if (!earlier.has(item.key)) left.delete(item.alias ?? item);
    return [same, item];
  });
  const matched = new Set(pairs.map(([old]) => old));
  for (const item of before) if (!matched.has(item)) pairs.push([item, undefined]);
  return pairs;
}

/** A fact's key is mostly its label, and a language may have one word for two of them. */
function keyedApart(facts: Fact[]): Fact[] {
  const counts = new Map<string, number>();
  return facts.map((fact) => {
    const earlier = counts.get(fact.key) ?? 0;
    counts.set(fact.key, earlier + 1);
    return earlier ? { ...fact, key: `${fact.key} ${earlier}` } : fact;
  });
}

/** `changed` has the ids of the elements that the differences are at. */
export async function differencesOf(before: Subject[], after: Subject[]) {
  const differences: Difference[] = [];
  const changed = new Set<string | undefined>();
  const pairs = paired(before, after);
  const hasChanged = comparer(before, after, pairs);
  for (const [old, now] of pairs) {
    const lines: Difference["lines"] = [];
    for (const [was, is] of now ? paired(keyedApart(old?.facts ?? []), keyedApart(now.facts)) : []) {
      if (old ? !hasChanged(was, is) : is?.isDefault) continue;
      const line = {
        label: (is ?? was)?.label ?? "",
        before: (await was?.text()) || null,
        after: (await is?.text()) || null,
      };
      if (line.before === line.after && !(was && is)) continue;
      lines.push(line.before === line.after ? { ...line, before: null, after: null } : line);
      changed.add(is?.at ?? was?.at ?? now?.at).add(was?.at);
    }
    const { kind = "", name = "", at } = now ?? old ?? {};
    if (!old || !now) changed.add(at);
    if (lines.length || !old || !now)
      differences.push({ change: old ? (now ? "changed" : "removed") : "added", kind, name, lines });
  }
  return { differences, changed: [...changed].filter((id) => id !== undefined) };
}

/** Leaves out what only follows from a step that came or went, or from a field's new name. */
function comparer(before: Subject[], after: Subject[], pairs: (Subject | undefined)[][]) {
  const renamed = new Map(
    pairs.flatMap(([old, now]) => (old?.variable && now?.variable ? [[old.variable, now.variable] as const] : [])),
  );
  const withNewNames = (value: string) => value.replace(/[\p{L}\p{N}_]+/gu, (word) => renamed.get(word) ?? word);
  const [ledTo, leadsTo] = [routesPast(before, after), routesPast(after, before)];
  return function hasChanged(was: Fact | undefined, is: Fact | undefined): boolean {
    if (!was || !is) return !(was ?? is)?.isDefault && (was ?? is)?.value !== "null";
    if (was.value === is.value) return false;
    if (was.leadsTo && is.leadsTo) return ledTo(was.leadsTo) !== leadsTo(is.leadsTo);
    if (!is.isOrder) return is.isVariable || withNewNames(was.value) !== is.value;
    const [a = [], b = []]: string[][] = [JSON.parse(withNewNames(was.value)), JSON.parse(is.value)];
    const [inA, inB] = [new Set(a), new Set(b)];
    return String(a.filter((name) => inB.has(name))) !== String(b.filter((name) => inA.has(name)));
  };
}

/** Follows a route through the elements that only this version has, to those that both have. */
function routesPast(own: Subject[], other: Subject[]) {
  const shared = new Set(other.map(({ key }) => key));
  const onward = new Map(
    own.filter(({ key }) => !shared.has(key)).map(({ key, facts }) => [key, facts.flatMap((it) => it.leadsTo ?? [])]),
  );
  return (targets: string[]) => {
    const [seen, reached, ahead] = [new Set<string>(), [] as string[], targets.toReversed()];
    for (let id = ahead.pop(); id !== undefined; id = ahead.pop()) {
      const next = onward.get(id);
      if (!next) reached.push(id);
      else if (!seen.has(id)) ahead.push(...next.toReversed());
      seen.add(id);
    }
    return JSON.stringify(targets.some((id) => onward.has(id)) ? [...new Set(reached)] : reached);
  };
}
