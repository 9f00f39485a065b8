import { Refusal } from "../../engine/base/refusal.ts";
import { requireAdmin, tenantOf, type Viewer } from "../platform/access.ts";
import type { Person } from "../platform/database/generated/client.ts";
import { parseInput, reference } from "../platform/input.ts";
import type { Transaction } from "./lock.ts";

/** A person whom this viewer manages as an admin. */
export async function managedPerson(database: Transaction, viewer: Viewer, personId: string): Promise<Person> {
  requireAdmin(viewer);
  const id = parseInput(reference, personId);
  const person = await database.person.findFirst({ where: { id, kind: "person", tenant: tenantOf(viewer) } });
  if (!person) throw new Refusal("not-found", `There is no person "${id}".`);
  return person;
}

/** For someone who is about to be made a manager or a head. */
export async function requireActive(database: Transaction, tenant: string, id: string): Promise<void> {
  const person = await database.person.findFirst({ where: { id, kind: "person", tenant } });
  if (person?.active) return;
  throw new Refusal("unknown-person", person ? `"${id}" is deactivated.` : `There is no person "${id}".`, {
    person: id,
  });
}
