import { paced } from "../../platform/pacing.ts";
import type { Entry, PlannedPerson } from "./entry.ts";
import { NameIndex } from "./name-index.ts";

/** Runs once every row is read, because a manager may come further down the file. */
export async function planManagers(entries: Entry[], everyone: Map<string, PlannedPerson>): Promise<void> {
  const active = new NameIndex<PlannedPerson>();
  const deactivated = new NameIndex<PlannedPerson>();
  await paced(everyone.values(), (person) => {
    (person.active ? active : deactivated).add(person, person.id, person.email, person.name);
  });

  const managerFor = ({ before, after, report }: Entry, cell: string) => {
    const exact = everyone.get(cell);
    const [found, another] = exact ? [exact] : active.find(cell);
    const manager = found ?? deactivated.find(cell)[0];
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
