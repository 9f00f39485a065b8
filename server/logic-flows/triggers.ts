import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { typedEntries, type ValueMap } from "../../engine/base/value.ts";
import { withoutUploads } from "../../engine/forms/files.ts";
import { readSubmission } from "../../engine/forms/submission.ts";
import { type AddedTrigger, fromNamed, type NamedValue } from "../../engine/host.ts";
import { actorOf, chosenTenant, managesProcess, operates, reaches, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, tenantName, values } from "../platform/input.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import type { Receipt } from "../platform/receipts.ts";
import { type Entered, enteredIn } from "./by-hand.ts";
import { findLogicFlowNamed, logicFlowName } from "./find.ts";

export type TriggerKind = AddedTrigger["kind"];

export interface Trigger extends Pick<AddedTrigger, "id" | "tenant" | "kind" | "on" | "createdAt" | "nextAt"> {
  /** The key of the process that it starts. */
  process: string;
  variables: ValueMap;
}

const plain = (named: NamedValue[]): ValueMap =>
  Object.fromEntries([...fromNamed(named)].map(([name, { value }]) => [name, value]));

const adding = logicFlowName.extend({ variables: values.optional() });
export const scheduling = adding.extend({ when: reference });
export const subscribing = adding.extend({ event: reference });
const either = z.union([scheduling, subscribing]);

export async function addTrigger(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof either>,
  receipt?: Receipt<Trigger>,
): Promise<Trigger> {
  const given = "when" in input ? parseInput(scheduling, input) : parseInput(subscribing, input);
  const { key, tenant } = (await findLogicFlowNamed(context, viewer, given)).process;
  const viewOf = (added: AddedTrigger): Trigger => ({ ...added, process: key, variables: plain(added.variables) });
  const added = await context.engine.flowTriggers.add({
    tenant,
    key,
    variables: given.variables,
    actor: actorOf(viewer),
    ...("when" in given ? { kind: "schedule", on: given.when } : { kind: "event", on: given.event }),
    alongside: (connection, trigger) => receipt?.alongside(connection, viewOf(trigger)) ?? [],
  });
  return viewOf(added);
}

export type TriggerInput = z.input<typeof logicFlowName> & Entered & ({ when: string } | { event: string });

/** An event brings values of its own, so only a schedule's are held to the start form. */
export async function addTriggerByHand(context: Context, viewer: Viewer, input: TriggerInput): Promise<void> {
  const { form, variables } = enteredIn(input);
  const { form: _, ...trigger } = input;
  const { model } = await findLogicFlowNamed(context, viewer, parseInput(logicFlowName.strip(), input));
  const fields = "when" in input ? withoutUploads(model.start?.form ?? []) : [];
  const entered = readSubmission(
    fields,
    form,
    (name) => Object.hasOwn(variables, name),
    (name) => variables[name] ?? null,
  );
  const values = Object.fromEntries([...entered].map(([name, { value }]) => [name, value]));
  await addTrigger(context, viewer, { ...trigger, variables: { ...values, ...variables } });
}

/** The API has a path for each kind, under which a trigger of the other kind is not found. */
const ofKind = z.object({ id: z.unknown(), kind: z.enum(["schedule", "event"]).optional() });

export async function removeTrigger(context: Context, viewer: Viewer, input: { id: string; kind?: TriggerKind }) {
  const { id, kind } = parseInput(ofKind, input);
  const found = await context.prisma.flowTrigger.findUnique({ where: { id: parseInput(reference, id), kind } });
  if (!found || !reaches(viewer, found.tenant) || !(operates(viewer) || managesProcess(viewer, found.processId)))
    throw new Refusal("not-found", "There is no such schedule or subscription.");
  await context.engine.flowTriggers.remove(found.id);
}

const triggerQuery = z.object({
  kind: ofKind.shape.kind,
  process: reference.optional(),
  tenant: tenantName.optional(),
  after: cursor.optional(),
});

/** Newest first. */
export async function listTriggers(
  { sql }: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<Trigger>> {
  const { process, tenant, kind, after = beforeEverything } = parseInput(triggerQuery, input);
  const rows = await sql<(Omit<Trigger, "variables"> & { variables: NamedValue[] })[]>`
    select flow_trigger.id, process.tenant, key as process, flow_trigger.kind, "on", variables,
      flow_trigger.created_at as "createdAt", due_at as "nextAt"
    from flow_trigger join process on process.id = process_id left join job on job.id = flow_trigger.id
    where process.tenant = ${chosenTenant(viewer, tenant)} and key = coalesce(${process ?? null}, key)
      and flow_trigger.kind = coalesce(${kind ?? null}, flow_trigger.kind)
      and (${operates(viewer)} or process_id = any(${viewer.manages ?? []}::text[]))
      and (flow_trigger.created_at, flow_trigger.id) < (${after.at}::timestamptz, ${after.id})
    order by flow_trigger.created_at desc, flow_trigger.id desc limit ${pageSize + 1}`;
  const triggers = rows.map((row) => ({ ...row, variables: plain(row.variables) }));
  return pageOf(triggers, pageSize, ({ createdAt, id }) => positionAt(createdAt, id));
}

export const sending = z.strictObject({ name: reference, variables: values.optional(), tenant: tenantName.optional() });

/** A global event is a signal. It can reach any process of its tenant, so the admin of one process may not send it. */
export async function sendEvent(
  { engine: { messaging } }: Context,
  viewer: Viewer,
  input: z.input<typeof sending>,
  receipt?: Receipt<void>,
): Promise<void> {
  const { name, variables = {}, tenant } = parseInput(sending, input);
  await messaging.signal({
    name,
    tenant: chosenTenant(viewer, tenant),
    values: typedEntries(variables),
    actor: actorOf(viewer),
    alongside: receipt?.alongside,
  });
}
