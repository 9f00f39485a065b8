import type { Sql } from "postgres";
import type { Language } from "../../engine/base/language.ts";
import { notFound } from "../../engine/base/not-found.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Actor, Keyholding } from "../../engine/host.ts";
import type { Context } from "./context.ts";
import { rowsBy } from "./database/by-index.ts";
import type { Process } from "./database/generated/client.ts";

// Who may see and change what. Who may decide a task is the engine's rule, because it must be checked under the lock.

export type Role = "admin" | "auditor" | "member";

/** A signed-in person, or a program that calls the API. */
export interface Viewer {
  id: string;
  name: string;
  otherName?: string | null;
  tenant: string;
  roles: Role[];
  groups: string[];
  /** What they read in. A program has none unless it asks for one, and gets texts as they are written. */
  language?: Language;
  /** The people whose seats they may use just now. */
  standsInFor?: string[];
  /** For each of those, who named this viewer as the stand-in. */
  standInNamers?: Record<string, string>;
  /** Who else can act as them or as those namers. It is about other accounts too, so it is not for a browser. */
  keyholdings?: Keyholding[];
  /** The ids of the processes that name them as an admin. */
  manages?: string[];
  /** Set only on the viewer that `requireVisible` gives back: the request is of a process that they manage. */
  managesThis?: boolean;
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

/** Admins, service accounts and auditors read every request of their tenant. */
export const oversees = (viewer: Viewer) => operates(viewer) || viewer.roles.includes("auditor");

/** An admin, of the tenant or of some process. */
export const managesAny = (viewer: Viewer) => isAdmin(viewer) || Boolean(viewer.manages?.length);

export const managesProcess = (viewer: Viewer, processId: string) =>
  isAdmin(viewer) || Boolean(viewer.manages?.includes(processId));

/** An admin, of the tenant or of the request in hand. */
export const administers = (viewer: Viewer) => isAdmin(viewer) || Boolean(viewer.managesThis);

/** Whether they may comment on a request, or copy others in. An auditor only reads. `viewer` is the one that `requireVisible` gives back. */
export const mayComment = (viewer: Viewer, takesPart: boolean) =>
  takesPart || administers(viewer) || viewer.service !== undefined;

/** The one tenant that exists for this viewer. An admin or a service account that has none sees them all. */
export function tenantOf(viewer: Viewer): string | undefined {
  return viewer.tenant === "" && operates(viewer) ? undefined : viewer.tenant;
}

export const reaches = (viewer: Viewer, tenant: string) => (tenantOf(viewer) ?? tenant) === tenant;

/** The right of a use case that is open to every viewer, or that checks them against one request or process. */
export function anyViewer(): void {}

export function requirePerson(viewer: Viewer, refusal = "A service account is not a person."): void {
  if (viewer.service) throw new Refusal("forbidden", refusal);
}

export function requireAdmin(viewer: Viewer): void {
  if (!isAdmin(viewer)) throw new Refusal("forbidden", "Only an admin can do this.");
}

export function requireOperator(viewer: Viewer): void {
  if (!operates(viewer)) throw new Refusal("forbidden", "Only an admin or a service account can do this.");
}

export function requireOversight(viewer: Viewer): void {
  if (!oversees(viewer) && !managesAny(viewer))
    throw new Refusal("forbidden", "Only an admin or an auditor can do this.");
}

export function requireManager(viewer: Viewer): void {
  if (!managesAny(viewer)) requireAdmin(viewer);
}

/** Does not check the tenant, which is done where the process is looked up. */
export function requireProcessAdmin(viewer: Viewer, processId: string): void {
  if (!managesProcess(viewer, processId)) requireAdmin(viewer);
}

const ofOwnProcess = (sql: Sql, { manages = [] }: Viewer) =>
  manages.length
    ? sql`instance.definition_id in (select id from definition where process_id = any(${manages}::text[]))`
    : sql`false`;

function inOwnTenant(sql: Sql, viewer: Viewer) {
  const tenant = tenantOf(viewer);
  return tenant === undefined ? sql`true` : sql`instance.tenant = ${tenant}`;
}

/** A condition on `instance`: the viewer reads all of it, whether or not they take part. */
export const overseen = (sql: Sql, viewer: Viewer) =>
  sql`(${inOwnTenant(sql, viewer)} and ${oversees(viewer) ? sql`true` : ofOwnProcess(sql, viewer)})`;

/** A condition on `instance`: the viewer may intervene in it. */
export const managed = (sql: Sql, viewer: Viewer) =>
  sql`(${inOwnTenant(sql, viewer)} and ${isAdmin(viewer) ? sql`true` : ofOwnProcess(sql, viewer)})`;

/** The tenant that something new goes into. */
export function chosenTenant(viewer: Viewer, asked: string | undefined): string {
  const tenant = asked || viewer.tenant;
  if (!reaches(viewer, tenant)) throw new Refusal("forbidden", "You cannot act in another tenant.");
  return tenant;
}

export type Starters = Pick<Process, "id" | "tenant" | "everyoneMayStart" | "starterPeople" | "starterGroups">;

export function mayStart(viewer: Viewer, process: Starters): boolean {
  if (!reaches(viewer, process.tenant)) return false;
  const isNamed =
    process.starterPeople.includes(viewer.id) || viewer.groups.some((group) => process.starterGroups.includes(group));
  return operates(viewer) || managesProcess(viewer, process.id) || process.everyoneMayStart || isNamed;
}

export function actorOf(viewer: Viewer, { override = false } = {}): Actor {
  return {
    id: viewer.id,
    groups: viewer.groups,
    groupsTenant: viewer.tenant,
    tenant: tenantOf(viewer),
    mayOverride: override && (viewer.service?.mayOverride ?? isAdmin(viewer)),
    operates: viewer.service !== undefined,
    isServiceAccount: viewer.service !== undefined,
    administers: administers(viewer),
    standsInFor: viewer.standsInFor,
    standInNamers: viewer.standInNamers,
    keyholdings: viewer.keyholdings,
  };
}

/** A condition on `task`: the viewer stands in for its assignee, and its requester did not arrange that. */
export function isCovered(sql: Sql, { standsInFor, standInNamers }: Pick<Viewer, "standsInFor" | "standInNamers">) {
  if (!standsInFor?.length) return sql`false`;
  return sql`(task.state = 'open' and task.assignee = any(${standsInFor}::text[]) and not exists (
    select from ${rowsBy(sql, "instance", sql`id = task.root_id`)} where instance.requester <> task.assignee
    and instance.requester = ${JSON.stringify(standInNamers ?? {})}::text::jsonb->>task.assignee))`;
}

// The subquery hides the list from the planner, which would otherwise plan anew whenever the list is empty.
const hiddenList = (sql: Sql, names: string[]) => sql`(select ${names}::text[])::text[]`;

/** A condition on `instance`: the viewer may read it for their part in it, or as a stand-in just now. */
export const takesPart = (sql: Sql, viewer: Viewer) => sql`(exists (
    select from participant where root_id = instance.id
    and (kind = 'person' and name = ${viewer.id} or kind = 'group' and name = any(${hiddenList(sql, viewer.groups)}))
  ) or exists (
    select from ${rowsBy(sql, "task", sql`root_id = instance.id`)} where kind <> 'resubmit' and ${isCovered(sql, viewer)}))`;

/** To someone with no part in it, a request and its tasks do not exist. */
export async function requireVisible(
  { sql, together }: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
) {
  const id = "taskId" in target ? sql`(select root_id from task where id = ${target.taskId})` : target.requestId;
  const [request] = await together(
    () => sql<{ id: string; tenant: string; takesPart: boolean; managesThis: boolean }[]>`
    select id, tenant, ${ofOwnProcess(sql, viewer)} as "managesThis", ${takesPart(sql, viewer)} as "takesPart"
    from instance where id = ${id}`,
  );
  if (!request || !reaches(viewer, request.tenant)) throw notFound(target);
  const { managesThis, ...found } = request;
  if (!found.takesPart && !managesThis && !oversees(viewer)) throw notFound(target);
  const viewerHere: Viewer = { ...viewer, managesThis };
  return { ...found, viewer: viewerHere };
}

/** The viewer must be an admin of this request. The viewer that comes back has `managesThis` set, for `actorOf`. */
export async function requireManaged(
  context: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
): Promise<Viewer> {
  requireManager(viewer);
  const found = await requireVisible(context, viewer, target);
  if (!administers(found.viewer)) requireAdmin(viewer);
  return found.viewer;
}
