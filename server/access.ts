import type { Actor } from "../engine/commands/actor.ts";
import { Refusal } from "../engine/refusal.ts";
import { notFound } from "../engine/runner.ts";
import type { Context } from "./context.ts";
import type { Process } from "./database/generated/client.ts";

// Who may see and change what. Who may decide a task is the engine's rule, because it must be checked under the lock.

export type Role = "admin" | "auditor" | "member";

/** A signed-in person, or a program that calls the API. */
export interface Viewer {
  id: string;
  name: string;
  tenant: string;
  roles: Role[];
  groups: string[];
  /** The people whose seats they may use just now. */
  standsInFor?: string[];
  /** Present for a service account, which has no role and no group. */
  service?: { mayOverride: boolean };
}

/** Whoever calls an open `/engine-rest` with no credentials. No account's id can hold a colon. */
export const anonymousIntegration: Viewer = {
  id: "anonymous:engine-rest",
  name: "An integration",
  tenant: "",
  roles: [],
  groups: [],
  service: { mayOverride: false },
};

export const isAdmin = (viewer: Viewer) => viewer.roles.includes("admin");

/** Admins and service accounts publish and start any process of their tenant. */
export const operates = (viewer: Viewer) => isAdmin(viewer) || viewer.service !== undefined;

/** They and auditors read every request of their tenant. */
export const oversees = (viewer: Viewer) => operates(viewer) || viewer.roles.includes("auditor");

/** The one tenant that exists for this viewer. An admin or a service account that has none sees them all. */
export function tenantOf(viewer: Viewer): string | undefined {
  return viewer.tenant === "" && operates(viewer) ? undefined : viewer.tenant;
}

export const reaches = (viewer: Viewer, tenant: string) => (tenantOf(viewer) ?? tenant) === tenant;

export function requireAdmin(viewer: Viewer): void {
  if (!isAdmin(viewer)) throw new Refusal("forbidden", "Only an admin can do this.");
}

export function requireOperator(viewer: Viewer): void {
  if (!operates(viewer)) throw new Refusal("forbidden", "Only an admin or a service account can do this.");
}

export function requireOversight(viewer: Viewer): void {
  if (!oversees(viewer)) throw new Refusal("forbidden", "Only an admin or an auditor can do this.");
}

/** The tenant that something new goes into. */
export function chosenTenant(viewer: Viewer, asked: string | undefined): string {
  const tenant = asked || viewer.tenant;
  if (!reaches(viewer, tenant)) throw new Refusal("forbidden", "You cannot act in another tenant.");
  return tenant;
}

export function mayStart(viewer: Viewer, process: Process): boolean {
  if (!reaches(viewer, process.tenant)) return false;
  const isNamed =
    process.starterPeople.includes(viewer.id) || viewer.groups.some((group) => process.starterGroups.includes(group));
  return operates(viewer) || process.everyoneMayStart || isNamed;
}

export function actorOf(viewer: Viewer, { override = false } = {}): Actor {
  return {
    id: viewer.id,
    groups: viewer.groups,
    groupsTenant: viewer.tenant,
    tenant: tenantOf(viewer),
    mayOverride: override && (viewer.service?.mayOverride ?? isAdmin(viewer)),
    operates: viewer.service !== undefined,
    administers: isAdmin(viewer),
    standsInFor: viewer.standsInFor,
  };
}

/** To someone with no part in it, a request and its tasks do not exist. */
export async function requireVisible(
  { sql }: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
) {
  const id = "taskId" in target ? sql`(select root_id from task where id = ${target.taskId})` : target.requestId;
  const [request] = await sql<{ id: string; tenant: string; takesPart: boolean }[]>`
    select id, tenant, exists (
      select from participant where root_id = instance.id
      and (kind = 'person' and name = ${viewer.id} or kind = 'group' and name = any(${viewer.groups}::text[]))
    ) or exists (
      select from task where root_id = instance.id and state = 'open' and kind <> 'resubmit'
      and assignee = any(${viewer.standsInFor ?? []}::text[])
    ) as "takesPart" from instance where id = ${id}`;
  if (!request || !reaches(viewer, request.tenant) || !(request.takesPart || oversees(viewer))) throw notFound(target);
  return request;
}
