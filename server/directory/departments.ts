import { z } from "zod";
import { folded, inTreeOrder } from "../../common/department-tree.ts";
import { directoryLimits } from "../../common/directory-limits.ts";
import { newId } from "../../engine/base/ids.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { chosenTenant, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Department } from "../platform/database/generated/client.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { invalid, newName, otherName, parseInput, reference, tenantName, text } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { changeDirectoryAs, requireActive, type Transaction } from "./changes.ts";
import { named } from "./names.ts";
import { watch } from "./recording.ts";
import { storedName } from "./sign-in-names.ts";

export interface DepartmentView extends Department {
  /** The names from the top down to its own. */
  path: string[];
  head: Named | null;
}

/** The whole tree, each department followed by those below it. */
export async function listDepartments({ prisma, language }: Context, viewer: Viewer): Promise<DepartmentView[]> {
  const stored = await prisma.department.findMany({
    where: { tenant: tenantOf(viewer) },
    include: { head: { select: { id: true, name: true, otherName: true, kind: true, active: true } } },
  });
  return inTreeOrder(
    stored.map(({ head, ...rest }) => ({ ...rest, head: head && named(head, language) })),
    null,
    language,
  );
}

/** `people` are the active ones, those of the departments below included. */
export type SizedDepartment = DepartmentView & { people: number };

export async function listDepartmentsWithSizes(context: Context, viewer: Viewer): Promise<SizedDepartment[]> {
  const where = { tenant: tenantOf(viewer), active: true };
  const counts = await context.prisma.person.groupBy({ by: "departmentId", where, _count: true });
  const sizes = new Map(counts.map(({ departmentId, _count }) => [departmentId, _count]));
  const tree = (await listDepartments(context, viewer)).map((each) => ({ ...each, people: sizes.get(each.id) ?? 0 }));
  const byId = new Map(tree.map((department) => [department.id, department]));
  for (const department of tree.toReversed()) {
    const parent = byId.get(department.parentId ?? "");
    if (parent) parent.people += department.people;
  }
  return tree;
}

/** An imported file names a department by its path, with slashes. */
export const departmentName = text(100).regex(/^[^/／]+$/, "must not be empty, or hold a slash");

/** What is left out stays as it is, and null clears a value. */
export const departmentChange = z.strictObject({
  name: departmentName.optional(),
  otherName: otherName(departmentName),
  parentId: reference.nullish(),
  headId: reference.nullish(),
});
const changing = departmentChange.extend({ id: reference, seen });
export type DepartmentChange = z.input<typeof changing>;

export const departmentInput = departmentChange.extend({
  id: newName.optional(),
  name: departmentName,
  tenant: tenantName.optional(),
});
export type DepartmentInput = z.input<typeof departmentInput>;

export async function createDepartment(
  context: Context,
  viewer: Viewer,
  input: DepartmentInput,
  receipt?: Receipt<Department>,
): Promise<Department> {
  const { id = newId(), name, otherName = null, parentId = null, ...rest } = parseInput(departmentInput, input);
  const tenant = chosenTenant(viewer, rest.tenant);
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const headId = await storedName(transaction, rest.headId ?? null);
    const department = { id, name, otherName, parentId, headId, tenant };
    if (await transaction.department.count({ where: { id } }))
      throw new Refusal("already-exists", `The id "${id}" is taken.`, { id });
    await checkPlace(transaction, department);
    if (headId) await requireActive(transaction, department.tenant, headId);
    const record = await watch(context, transaction, { actor: viewer.id, departments: [id] });
    const created = await transaction.department.create({ data: department });
    await receipt?.storeWith(transaction, created);
    await record();
    return created;
  });
}

export async function updateDepartment(context: Context, viewer: Viewer, input: DepartmentChange): Promise<Department> {
  const change = parseInput(changing, input);
  const { id, seen: _, ...data } = change;
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await managedDepartment(transaction, viewer, id);
    requireAsSeen(before, change);
    const { name = before.name, parentId = before.parentId } = data;
    const headId = await storedName(transaction, data.headId);
    await checkPlace(transaction, { ...before, name, parentId });
    if (headId && headId !== before.headId) await requireActive(transaction, before.tenant, headId);
    const record = await watch(context, transaction, { actor: viewer.id, departments: [id] });
    const after = await transaction.department.update({ where: { id }, data: { ...data, headId } });
    await record();
    return after;
  });
}

/** Deactivated members do not prevent a deletion: they are left with no department. */
export async function deleteDepartment(context: Context, viewer: Viewer, departmentId: string): Promise<void> {
  const id = parseInput(reference, departmentId);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const { name } = await managedDepartment(transaction, viewer, id);
    const people = await transaction.person.count({ where: { departmentId: id, active: true } });
    const departments = await transaction.department.count({ where: { parentId: id } });
    if (people || departments)
      throw new Refusal("in-use", `"${name}" still has people or departments. Move them first.`, {
        people,
        departments,
      });
    const leavers = await transaction.person.findMany({ where: { departmentId: id }, select: { id: true } });
    const watched = { actor: viewer.id, departments: [id], people: leavers.map((leaver) => leaver.id) };
    const record = await watch(context, transaction, watched);
    await transaction.person.updateMany({ where: { departmentId: id }, data: { departmentId: null } });
    await transaction.department.delete({ where: { id } });
    await record();
  });
}

async function managedDepartment(transaction: Transaction, viewer: Viewer, id: string): Promise<Department> {
  const department = await transaction.department.findFirst({ where: { id, tenant: tenantOf(viewer) } });
  if (!department) throw new Refusal("not-found", `There is no department "${id}".`);
  return department;
}

async function checkPlace(transaction: Transaction, department: Department): Promise<void> {
  const { id, tenant, name, parentId } = department;
  const { departments, departmentDepth } = directoryLimits;
  const others = await transaction.department.findMany({ where: { tenant, id: { not: id } } });
  if (others.length >= departments)
    throw new Refusal("too-large", `There can be at most ${departments} departments.`, { departments });
  if (parentId && parentId !== id && !others.some((other) => other.id === parentId))
    throw invalid("parentId", `there is no department "${parentId}"`);
  if (others.some((other) => other.parentId === parentId && folded(other.name) === folded(name)))
    throw new Refusal("already-exists", `There is already a department "${name}" here.`, { id: name });

  const tree = inTreeOrder([...others, department]);
  // A department that was moved inside itself can no longer be reached from the top.
  if (tree.length <= others.length) throw invalid("parentId", `"${name}" cannot be inside itself`);
  if (tree.some(({ path }) => path.length > departmentDepth))
    throw invalid("parentId", `departments can be nested at most ${departmentDepth} deep`);
}
