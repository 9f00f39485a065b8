import { folded, inTreeOrder } from "../../../common/department-tree.ts";
import { directoryLimits } from "../../../common/directory-limits.ts";
import { newId } from "../../../engine/base/ids.ts";
import type { Department } from "../../platform/database/generated/client.ts";
import { departmentName } from "../departments.ts";
import { NameIndex } from "./name-index.ts";
import type { Report } from "./problems.ts";

export type PlannedDepartment = Omit<Department, "tenant"> & { path: string[] };

const placeOf = (parentId: string | null, name: string) => `${parentId ?? ""}/${folded(name)}`;

/** The tree as it will be: the stored departments, and those that the file's paths add. */
export class DepartmentPlan {
  readonly added: PlannedDepartment[] = [];
  readonly byId = new Map<string | null, PlannedDepartment>();
  readonly #byPlace = new Map<string, PlannedDepartment>();
  /** Only the stored departments, so that the order of the rows does not matter. */
  readonly #byName = new NameIndex<PlannedDepartment>();

  constructor(stored: Department[]) {
    const tree = inTreeOrder(stored);
    // First, so that a department's own name counts where it is also another's other name.
    for (const each of tree) if (each.otherName) this.#byPlace.set(placeOf(each.parentId, each.otherName), each);
    for (const each of tree) this.#byName.add(this.#keep(each), each.name, each.otherName);
  }

  /** A path starts at the top, or at the only department that has its first name. */
  at(path: string, report: Report): PlannedDepartment | undefined {
    const names = path.split(/[/／]/).flatMap((name) => name.trim() || []);
    const [first = "", ...rest] = names;
    if (!first || names.some((name) => departmentName.safeParse(name).error)) return report("bad-department", path);
    const top = this.#byPlace.get(placeOf(null, first));
    const [start, another] = top ? [top] : this.#byName.find(first);
    if (another) return report("ambiguous-department", first);
    if ((start?.path.length ?? 1) + rest.length > directoryLimits.departmentDepth)
      return report("bad-department", path);

    let department = start;
    for (const name of start ? rest : names) {
      department = this.#byPlace.get(placeOf(department?.id ?? null, name)) ?? this.#add(department, name);
      if (!department) return report("too-many-departments");
    }
    return department;
  }

  #add(parent: PlannedDepartment | undefined, name: string): PlannedDepartment | undefined {
    if (this.byId.size >= directoryLimits.departments) return undefined;
    const path = [...(parent?.path ?? []), name];
    const department = this.#keep({
      id: newId(),
      name,
      otherName: null,
      parentId: parent?.id ?? null,
      headId: null,
      path,
    });
    this.added.push(department);
    return department;
  }

  #keep(department: PlannedDepartment): PlannedDepartment {
    this.byId.set(department.id, department);
    this.#byPlace.set(placeOf(department.parentId, department.name), department);
    return department;
  }
}
