import { z } from "zod";
import type { Named } from "../../engine/base/named.ts";
import { labelFor } from "../../engine/forms/label.ts";
import type { Automatic, Decision, HistoryEvent, Keyholding } from "../../engine/host.ts";
import { fieldsIn } from "../../engine/model/graph.ts";
import { peopleNamed } from "../directory/names.ts";
import { overseen, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput } from "../platform/input.ts";
import { processNameSql } from "../platform/language.ts";
import { cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { ofProcess } from "../requests/lists/conditions.ts";
import { project } from "../requests/projection.ts";
import { arrangementsIn } from "./arrangements.ts";
import { type Period, periodOf, reportFilters } from "./period.ts";

export const exceptionKinds = [
  "automatic",
  "override",
  "removed",
  "reassigned",
  "corrected",
  "changed-after-approval",
  "cancelled",
  "requester-had-access",
  "arranged",
] as const;

/** Something that went past the usual course of people deciding their own tasks about unchanged data. */
export interface ControlException {
  kind: (typeof exceptionKinds)[number];
  at: Date;
  sequence: number;
  request: { id: string; number: string; process: string };
  step: string | null;
  /** Null where a rule acted. */
  actor: Named | null;
  /** Whose seat or task it was. */
  holder: Named | null;
  /** Who has it since a reassignment. */
  to: Named | null;
  decision: Decision | "returned" | null;
  rule: Automatic | null;
  /** How the requester came to be able to act as the actor, or as whoever named the actor a stand-in. */
  access: Keyholding["how"] | null;
  /** The person, group, department or process that the requester changed. */
  subject: string | null;
  /** The labels of the fields that changed. */
  fields: string[];
  comment: string | null;
}

type Stored = Pick<ControlException, "kind" | "at" | "sequence" | "request"> & {
  event: HistoryEvent;
  definitionId: string;
  holder: string | null;
};

export const exceptionFilters = reportFilters.extend({
  kind: z.enum(exceptionKinds).optional(),
  after: cursor.refine(({ id }) => /_\d{1,9}$/.test(id), "is not a value of `next`").optional(),
});

export async function listExceptions(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const filters = parseInput(exceptionFilters, input);
  return exceptionsPage(context, viewer, { ...filters, period: periodOf(context, filters) }, pageSize);
}

export type Chosen = Pick<z.output<typeof exceptionFilters>, "process" | "kind" | "after"> & { period: Period };

const newestFirst = (a: ControlException, b: ControlException) =>
  b.at.getTime() - a.at.getTime() ||
  Buffer.compare(Buffer.from(b.request.id), Buffer.from(a.request.id)) ||
  b.sequence - a.sequence;

/** Newest first. */
export async function exceptionsPage(
  context: Context,
  viewer: Viewer,
  { process, kind, period, after = { at: period.end, id: "_0" } }: Chosen,
  size: number,
): Promise<Page<ControlException>> {
  const {
    sql,
    engine: { repository },
  } = context;
  const [rootId = "", sequence] = after.id.split(/_(?=\d+$)/);
  // A new kind of exception must also be in the view's column `unusual` and its index.
  const rows = await byIndex(
    sql,
    sql<Stored[]>`
    select * from (
      select at, root_id, unusual.sequence, body as event,
        json_build_object('id', instance.id, 'number', number::text, 'process', ${processNameSql(context)}) as request,
        coalesce((select definition_id from called_instance where id = body->>'instance'), definition_id) as "definitionId",
        coalesce(body->>'for', body->>'from', body->>'person', (select assignee from task where id = body->>'task' and override)) as holder,
        coalesce(case type
          when 'task-decided' then case when body ? 'automatic' then 'automatic' when body->'override' = 'true' then 'override' end
          when 'request-returned' then (select 'override' from task where id = body->>'task' and override)
          when 'signer-removed' then 'removed' when 'data-corrected' then 'corrected'
          when 'changed-after-approval' then type when 'request-ended' then 'cancelled'
          else case when not body ? 'by' and body->'from' <> body->'actor' then 'reassigned' end end,
          case when body ? 'requesterAccess' then 'requester-had-access' end) as kind
      from (select at, root_id, sequence, type, text::jsonb as body from event where unusual and (
        type in ('signer-removed', 'data-corrected', 'changed-after-approval', 'task-transferred', 'seat-transferred', 'request-returned')
        or type = 'task-decided' and (text like '%"override":true%' or text like '%"automatic":%')
        or type in ('task-decided', 'signers-added') and text like '%"requesterAccess":%'
        or type = 'request-ended' and text like '%"status":"cancelled"%')) unusual
      join instance on instance.id = root_id join definition on definition.id = definition_id
      where at >= ${period.start}::timestamptz and at < ${period.end}::timestamptz and at <= ${after.at}::timestamptz
        and (at, root_id, unusual.sequence) < (${after.at}::timestamptz, ${rootId}, ${Number(sequence)})
        and ${overseen(sql, viewer)} and ${ofProcess(sql, process)}) found
    where ${kind ? sql`kind = ${kind}` : sql`kind is not null`}
    order by at desc, root_id desc, sequence desc limit ${size + 1}`,
    { sorts: false },
  );

  const receiverOf = ({ kind, event }: Stored) => (kind === "reassigned" && "to" in event ? event.to : null);
  const mentioned = rows.flatMap((row) => [row.event.actor, row.holder, receiverOf(row)]);
  const named = await peopleNamed(context, tenantOf(viewer), mentioned);
  const person = (id: string | null) => (id === null ? null : named(id));
  const projections = await project(
    context,
    viewer,
    rows.map(({ request }) => request.id),
  );
  const exceptions: ControlException[] = [];
  for (const row of rows) {
    const { kind, at, sequence, request } = row;
    const event = projections.of(request.id).event(row.event);
    const { model } = await repository.compiled(row.definitionId);
    const labelOf = (name: string) => fieldsIn(model).find((field) => field.name === name)?.label ?? labelFor(name);
    const vote = event.type === "task-decided" ? event : undefined;
    exceptions.push({
      kind,
      at,
      sequence,
      request,
      step: "element" in event && event.element ? (model.nodes.get(event.element)?.name ?? event.element) : null,
      // The event names whoever made the call in which a rule decided.
      actor: vote?.automatic ? null : person(event.actor),
      holder: person(row.holder),
      to: person(receiverOf(row)),
      decision: vote?.decision ?? (event.type === "request-returned" ? "returned" : null),
      rule: vote?.automatic ?? null,
      access: event.requesterAccess?.how ?? null,
      subject: null,
      fields:
        event.type === "data-corrected" || event.type === "changed-after-approval" ? event.fields.map(labelOf) : [],
      comment: ("comment" in event && event.comment) || null,
    });
  }
  if ((kind ?? "arranged") === "arranged") {
    const before = { at: after.at, rootId, sequence: Number(sequence) };
    exceptions.push(...(await arrangementsIn(context, viewer, { process, period }, before, size + 1)));
    exceptions.sort(newestFirst);
  }
  return pageOf(exceptions, size, ({ at, request, sequence }) => positionAt(at, `${request.id}_${sequence}`));
}
