import { z } from "zod";
import { isStorableText } from "../../engine/base/value.ts";
import { bindingRefusal, checkBoundScript } from "../../engine/host.ts";
import { bindingSchema, namesRouteField } from "../../engine/model/bindings.ts";
import { peopleNamed } from "../directory/names.ts";
import { managesAny, managesProcess, requireOperator, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { findingsOfVersion } from "./checks/index.ts";
import { findProcess, requireVersion } from "./find.ts";
import { hostCodeOf } from "./host-code.ts";
import { publishChange } from "./publish.ts";
import { routeFieldsOf } from "./route-fields.ts";

export type ProcessBindings = Awaited<ReturnType<typeof readBindings>>;

export async function readBindings(context: Context, viewer: Viewer, processId: string) {
  const found = await findProcess(context, viewer, processId);
  const { process, definition, model } = found;
  const findings = await findingsOfVersion(context, found);
  const items = await hostCodeOf(context, process.tenant, model);
  return { version: definition.version, unbound: model.unbound, findings, items, fields: routeFieldsOf(model) };
}

/** Whether PostgreSQL can hold it as JSON, with every digit. */
function isStorable(value: unknown): boolean {
  if (typeof value === "string") return isStorableText(value);
  if (value === null || typeof value !== "object") return typeof value !== "bigint";
  return (Array.isArray(value) || value.constructor === Object) && Object.entries(value).flat().every(isStorable);
}

export const rebinding = z.strictObject({
  /** The version that the caller saw. If there is a newer one, the change is refused. */
  version: z.int32().optional(),
  bindings: z
    .record(
      z.string(),
      bindingSchema.refine(isStorable, "holds a character or number that cannot be stored").nullable(),
    )
    .refine((bindings) => Object.keys(bindings).length > 0, "must name something to bind"),
});

const saving = rebinding.extend({ processId: reference });
export type BindingChange = z.input<typeof saving>;

/** A process's own admins may settle its fields, as they could by declaring a form. They bind no code. */
export function requireBinder(viewer: Viewer): void {
  if (!managesAny(viewer)) requireOperator(viewer);
}

/** Publishes a new version. Null takes a binding away, and what is left out stays. */
export async function saveBindings(context: Context, viewer: Viewer, input: BindingChange): Promise<ProcessBindings> {
  const { processId, version, bindings } = parseInput(saving, input);
  if (!managesProcess(viewer, processId) || !Object.keys(bindings).every(namesRouteField)) requireOperator(viewer);
  const { process, definition } = await findProcess(context, viewer, processId);
  requireVersion(definition, version ?? definition.version);
  for (const [name, binding] of Object.entries(bindings)) {
    if (binding?.kind === "script") await checkBoundScript(name, binding.source);
    if (binding?.kind !== "people") continue;
    const people = binding.people.map(await peopleNamed(context, process.tenant, binding.people));
    const stranger = people.find(({ known }) => !known);
    if (stranger) throw bindingRefusal(name, { problem: "unknown-person", subject: stranger.id });
  }
  await publishChange(context, viewer, definition.id, { bindings: new Map(Object.entries(bindings)) });
  return readBindings(context, viewer, processId);
}
