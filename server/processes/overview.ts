import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Category, ProcessIcon } from "../../common/catalogue.ts";
import type { Field } from "../../engine/forms/field.ts";
import { isApproval, type ProcessModel, userTasksOf } from "../../engine/model/graph.ts";
import { reachable } from "../../engine/model/paths.ts";
import { parseXml } from "../../engine/xml/document.ts";
import { groupsNamed, peopleNamed } from "../directory/names.ts";
import { isAdmin, oversees, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput } from "../platform/input.ts";
import { processNameSql } from "../platform/language.ts";
import { mostCounted, pageOf, pageSize } from "../platform/paging.ts";
import { accessIn } from "./access.ts";
import { findingsOfVersion } from "./checks/index.ts";
import { diagramOf } from "./diagram.ts";
import { cardsDrawingOf } from "./drawing.ts";
import { findManagedProcess } from "./find.ts";
import { hostCodeOf } from "./host-code.ts";
import { byName, hasWords, isArchived, latestVersions, listing } from "./listing.ts";
import { policyChoices } from "./policy.ts";
import { readinessOf, routeFieldsOf } from "./route-fields.ts";
import { askedBy, ruleView } from "./rule-view.ts";
import { startTimersOf } from "./start-timers.ts";

export interface ProcessRow {
  id: string;
  key: string;
  tenant: string;
  name: string;
  category: Category;
  icon: ProcessIcon;
  version: number;
  publishedAt: Date;
  starters: "admins" | "some" | "everyone";
  running: number;
  suspended: boolean;
  /** Whether a start by timer has failed for good. */
  failed: boolean;
  executable: boolean;
  isUnbound: boolean;
  /** It is open to others, who cannot start it until its fields are settled. */
  isUnsettled: boolean;
}

/** Of the versions that a query gives, up to `mostCounted`. */
const countRunning = (sql: Sql, versions: Fragment, condition = sql`true`) => sql`(select count(*)::int from (
  select from (${versions}) version (id) cross join lateral (
    select from instance where definition_id = version.id and status = 'running' and ${condition}
    order by started_at desc, id desc limit ${mostCounted}) running limit ${mostCounted}) counted)`;

const managed = listing.extend({ archived: z.string().optional() });

/** By name: the archived ones, or the others. */
export async function listProcesses(context: Context, viewer: Viewer, input: z.input<typeof managed>) {
  const { sql } = context;
  const { search, after, archived } = parseInput(managed, input);
  const isManaged = sql`(${isAdmin(viewer)} or process.id = any(${viewer.manages ?? []}::text[]))`;
  const listed = await sql<{ id: string }[]>`
    select definition.id ${latestVersions(context, viewer, after)} and ${isManaged}
      and ${isArchived(sql)} = ${Boolean(archived)} and ${hasWords(context, search, "key")}
    order by ${byName(context)} limit ${pageSize + 1}`;
  const inArchive =
    await sql`select ${latestVersions(context, viewer)} and ${isManaged} and ${isArchived(sql)} limit 1`;
  const rows = await byIndex(
    sql,
    sql<(Omit<ProcessRow, "isUnbound" | "isUnsettled"> & { definitionId: string })[]>`
    select definition.id as "definitionId", executable,
      process.id, key, process.tenant, ${processNameSql(context)} as name, process.category, icon, version, deployed_at as "publishedAt", suspended,
      exists (select from job where definition_id = definition.id and root_id is null and kind = 'start-timer' and retries = 0 offset 0) as failed,
      case when everyone_may_start then 'everyone' when starter_people || starter_groups = '{}' then 'admins' else 'some' end as starters,
      ${countRunning(sql, sql`select id from definition used where used.process_id = process.id`)} as running
    from unnest(${listed.map(({ id }) => id)}::text[]) with ordinality listed (id, place)
    join definition on definition.id = listed.id join process on process.id = process_id
    join resource on resource.id = resource_id join deployment on deployment.id = deployment_id order by place`,
  );
  const ready = await readinessOf(
    context,
    rows.filter(({ executable }) => executable),
  );
  const page = pageOf([...rows], pageSize, ({ definitionId }) => definitionId);
  const items = page.items.map(({ definitionId, ...row }): ProcessRow => {
    const { unbound = [], isUnsettled = false } = ready.find((each) => each.definitionId === definitionId) ?? {};
    return { ...row, isUnbound: unbound.length > 0, isUnsettled: isUnsettled && row.starters !== "admins" };
  });
  return { ...page, items, hasArchive: inArchive.length > 0 };
}

/** The processes that a viewer can filter lists by. */
export async function processNames(context: Context, viewer: Viewer) {
  const { sql } = context;
  const rows = await sql<{ id: string; name: string }[]>`
    select process.id, ${processNameSql(context)} as name ${latestVersions(context, viewer)}
      and (${oversees(viewer)} or process.id = any(${viewer.manages ?? []}::text[])) order by ${byName(context)}`;
  return [...rows];
}

export type ProcessOverview = Awaited<ReturnType<typeof processOverview>>;

export async function processOverview(context: Context, viewer: Viewer, input: { processId: string; after?: string }) {
  const { process, definition, model, findings } = await findManagedProcess(context, viewer, input.processId);
  const { id, key, tenant } = process;
  const { everyoneMayStart, recuseRequester, allowOverride, category, icon } = accessIn(process);
  const { sql } = context;
  const versions = sql`select id from definition where process_id = ${id}`;
  // Few requests are suspended, so those are read from their own index and not from the versions'.
  const [requests = { active: 0, suspended: 0 }] = await byIndex(
    sql,
    sql<Record<"active" | "suspended", number>[]>`select
    ${countRunning(sql, versions, sql`not suspended`)} as active,
    (select count(*)::int from (select from instance where suspended and (status = 'running') is true
      and definition_id || '' = any(array(${versions})) limit ${mostCounted}) counted) as suspended`,
  );
  const inOrder = new Set([...(model.start ? reachable(model, model.start, () => true) : []), ...userTasksOf(model)]);
  const steps = [];
  for (const step of [...inOrder].filter((node) => node.type === "userTask")) {
    const rule = step.countersign?.rule;
    steps.push({
      id: step.id,
      name: step.name ?? step.id,
      asked: await askedBy(context, tenant, model, step),
      rule: rule && (await ruleView(context, tenant, rule)),
      sequential: step.multiInstance?.sequential ?? false,
      isApproval: isApproval(step),
      fields: labelsOf(step.form),
    });
  }
  return {
    id,
    key,
    tenant,
    name: definition.name,
    description: model.documentation,
    version: definition.version,
    executable: model.executable,
    canStart: model.executable && !model.unbound.length && !definition.suspended,
    suspended: definition.suspended,
    archived: process.archived && definition.suspended,
    look: { category, icon },
    requests: { ...requests },
    startTimers: await startTimersOf(context, definition.id),
    findings: await findingsOfVersion(context, { process, model, findings }),
    unbound: model.unbound,
    hostCode: await hostCodeOf(context, tenant, model),
    routeFields: routeFieldsOf(model),
    policies: policyChoices(context),
    missingCalls: await missingCallsOf(context, tenant, model),
    startFields: labelsOf(model.start?.form ?? []),
    steps,
    hasBranches: model.flows.some(({ condition }) => condition),
    drawing: await drawingOfVersion(context, tenant, definition.id),
    diagram: await diagramOf(context, definition.id, { withNotes: true }),
    versions: await versionsOf(context, process, parseInput(z.coerce.number().pipe(z.int32()).optional(), input.after)),
    access: {
      everyoneMayStart,
      recuseRequester,
      allowOverride,
      admins: process.admins.map(await peopleNamed(context, tenant, process.admins)),
      starterPeople: process.starterPeople.map(await peopleNamed(context, tenant, process.starterPeople)),
      starterGroups: process.starterGroups.map(await groupsNamed(context, tenant, process.starterGroups)),
    },
  };
}

async function drawingOfVersion(context: Context, tenant: string, definitionId: string) {
  const { bytes } = await context.engine.repository.source(definitionId);
  return cardsDrawingOf(context, tenant, parseXml(bytes).text);
}

const labelsOf = (form: Field[]) => form.filter(({ editable }) => editable).map(({ label }) => label);

/** The keys of the processes that it calls, and that nobody has uploaded. */
async function missingCallsOf({ prisma }: Context, tenant: string, { nodes }: ProcessModel): Promise<string[]> {
  const calls = [...nodes.values()].flatMap((node) =>
    node.type === "callActivity" && node.binding.by !== "id" && node.called.fixedText
      ? { key: node.called.fixedText, tenant: { in: node.mayFallBack ? [tenant, ""] : [tenant] } }
      : [],
  );
  const found = await prisma.process.findMany({ where: { OR: calls, definitions: { some: { deleted: false } } } });
  return [...new Set(calls.map(({ key }) => key))].filter((key) => !found.some((each) => each.key === key));
}

async function versionsOf(context: Context, process: { id: string; tenant: string }, before: number | undefined) {
  const definitions = await context.prisma.definition.findMany({
    where: { processId: process.id, version: { lt: before }, deleted: false },
    include: {
      resource: { select: { name: true, deployment: true } },
    },
    orderBy: { version: "desc" },
    take: 11,
  });
  const person = await peopleNamed(
    context,
    process.tenant,
    definitions.map(({ resource }) => resource.deployment.deployedBy),
  );
  const { sql } = context;
  const counts = await byIndex(
    sql,
    sql<{ id: string; running: number }[]>`
    select listed.id, ${countRunning(sql, sql`select listed.id`)} as running
    from unnest(${definitions.map(({ id }) => id)}::text[]) listed (id)`,
  );
  const versions = [];
  for (const { id, version, resource } of definitions) {
    const { deployedAt, deployedBy, changedStep, changedBindings } = resource.deployment;
    const isChange = changedStep || changedBindings.length > 0;
    const model = isChange ? (await context.engine.repository.compiled(id)).model : undefined;
    const step = changedStep ? model?.nodes.get(changedStep) : undefined;
    const settled = model?.routeFields.filter(({ name }) => changedBindings.includes(name)) ?? [];
    const by = deployedBy ? person(deployedBy) : null;
    versions.push({
      version,
      at: deployedAt,
      by,
      fileName: resource.name,
      isDesigned: resource.deployment.source === "draft",
      changedStep: step?.name ?? step?.id,
      changedBindings,
      /** The labels of the fields, if nothing else was bound. */
      settledFields: settled.length === changedBindings.length ? settled.map(({ field }) => field.label) : [],
      running: counts.find((each) => each.id === id)?.running ?? 0,
    });
  }
  return pageOf(versions, 10, ({ version }) => String(version));
}
