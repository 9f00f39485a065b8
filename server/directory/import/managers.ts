import { paced } from "../../platform/pacing.ts";
import type { Entry, PlannedPerson } from "./entry.ts";
import { NameIndex } from "./name-index.ts";
import { withoutFraction } from "./rows.ts";

/** Spreadsheets drop leading zeros and add a fraction, which must not give someone a second account. */
export const likenessOf = (id: string) => withoutFraction(id).replace(/^0+(?=\d+$)/, "");

/** A number as a cell with separators of thousands shows it. */
export const isGrouped = (id: string) => /^[1-9]\d{0,2}([,.\s'’]\d{3})+$/.test(id);

/** Whom a cell names: at most two, which is enough to tell that it is ambiguous. */
export type FindPerson = (cell: string) => (PlannedPerson | undefined)[];

/** Made once every row is read, because a manager may come further down the file. */
export async function finderOf(entries: Entry[], everyone: Map<string, PlannedPerson>): Promise<FindPerson> {
  const active = new NameIndex<PlannedPerson>();
  const deactivated = new NameIndex<PlannedPerson>();
  const add = (person: PlannedPerson, ...names: (string | null)[]) =>
    (person.active ? active : deactivated).add(person, ...names.map((name) => name && likenessOf(name)));
  await paced(everyone.values(), (person) => void add(person, person.id, person.email, person.name, person.otherName));
  await paced(entries, ({ after, aliases }) => void (everyone.get(after.id) === after && add(after, ...aliases)));

  const called: FindPerson = (name) => {
    const exact = everyone.get(name);
    const found = exact ? [exact] : active.find(likenessOf(name));
    return found[0] ? found : deactivated.find(likenessOf(name)).slice(0, 1);
  };
  return (cell) => {
    const found = called(cell);
    if (found[0]) return found;
    if (isGrouped(cell)) return called(cell.replace(/\D/g, ""));
    // Like "Jo Kurz (1001)" or "Jo Kurz <jo@example.com>".
    const [, bracketed] = /[(（<]([^()（）<>]+)[)）>]$/.exec(cell) ?? [];
    return bracketed ? called(bracketed.trim()) : found;
  };
}

export async function planManagers(entries: Entry[], everyone: Map<string, PlannedPerson>, find: FindPerson) {
  const managerFor = ({ before, after, report }: Entry, cell: string) => {
    const [manager, another] = find(cell);
    if (another) return report("ambiguous-manager", cell);
    if (!manager) return report("unknown-manager", cell);
    if (!manager.active && after.active && manager.id !== before?.managerId) return report("deactivated-manager", cell);
    return manager.id;
  };
  await paced(entries, (entry) => {
    const { manager } = entry.cells;
    if (manager !== undefined) entry.after.managerId = (manager && managerFor(entry, manager)) || null;
  });

  const looped = inLoops(everyone);
  for (const { after, report } of entries) if (looped.has(after.id)) report("manager-loop", after.managerId ?? "");
}

/** Those who are their own manager, however far up. It visits each person once. */
function inLoops(everyone: Map<string, PlannedPerson>): Set<string> {
  const seen = new Set<string>();
  const looped = new Set<string>();
  for (const start of everyone.keys()) {
    const line: string[] = [];
    let id: string | null | undefined = start;
    while (id && !seen.has(id)) {
      seen.add(id);
      line.push(id);
      id = everyone.get(id)?.managerId;
    }
    if (id && line.includes(id)) for (const member of line.slice(line.indexOf(id))) looped.add(member);
  }
  return looped;
}
