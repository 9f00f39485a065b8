import { directoryLimits } from "../../../common/directory-limits.ts";
import type { Group } from "../../platform/database/generated/client.ts";
import { newName } from "../../platform/input.ts";
import { NameIndex } from "./name-index.ts";
import type { Report } from "./problems.ts";

/** The stored groups, and those that the file names for the first time. */
export class GroupPlan {
  readonly added: string[] = [];
  readonly names = new Map<string, string>();
  readonly #byName = new NameIndex<string>();

  constructor(stored: Group[]) {
    for (const { id, name } of stored) this.#keep(id, name);
  }

  /** The ids of a cell's groups, which it gives by id or by name. */
  in(cell: string, report: Report): string[] {
    // A stored group's own name may hold a separator.
    const names = this.#byName.find(cell)[0]
      ? [cell]
      : cell.split(/[,;|，；、\r\n]/).flatMap((name) => name.trim() || []);
    if (names.length > directoryLimits.groupsOfPerson) return report("too-many-groups") ?? [];
    return [...new Set(names.flatMap((name) => this.#idOf(name, report) ?? []))].sort();
  }

  #idOf(name: string, report: Report): string | undefined {
    if (this.names.has(name)) return name;
    const [id, another] = this.#byName.find(name);
    if (another) return report("ambiguous-group", name);
    if (id) return id;
    if (newName.safeParse(name).error) return report("bad-group", name);
    this.added.push(name);
    this.#keep(name, name);
    return name;
  }

  #keep(id: string, name: string): void {
    this.names.set(id, name);
    this.#byName.add(id, id, name);
  }
}
