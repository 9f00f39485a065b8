import type { Field } from "../../engine/forms/field.ts";
import { isComputed } from "../../engine/forms/formulas.ts";
import { isAdmin, mayStart, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { findProcess, noSuchProcess } from "./find.ts";
import { fieldsAwaited, labelsOf } from "./route-fields.ts";

export interface CatalogueEntry {
  id: string;
  name: string;
  description?: string;
  tenant: string;
  /** It cannot start while this names anything. */
  unbound: string[];
}

/** The processes that this person can start. */
export async function catalogue(context: Context, viewer: Viewer): Promise<CatalogueEntry[]> {
  const { prisma, sql, engine } = context;
  const allowed = (await prisma.process.findMany({ where: { tenant: tenantOf(viewer) } })).filter((each) =>
    mayStart(viewer, each),
  );
  const latest = await sql<{ id: string; definitionId: string; name: string; tenant: string }[]>`
    select process.id, definition.id as "definitionId", name, tenant from process
    join definition on process_id = process.id and version = latest_version
    where process.id = any(${allowed.map(({ id }) => id)}::text[]) and not suspended order by name`;
  const entries = [];
  for (const { definitionId, ...entry } of latest) {
    const { model } = await engine.repository.compiled(definitionId);
    if (!model.executable || (await fieldsAwaited(context, viewer, entry, model)).length) continue;
    entries.push({ ...entry, description: model.documentation, unbound: model.unbound });
  }
  return entries;
}

export interface StartForm extends CatalogueEntry {
  key: string;
  fields: Field[];
  mayBind: boolean;
  suspended: boolean;
  /** The labels of the fields that an admin must settle before this viewer can start it. */
  awaited: string;
}

export async function startForm(context: Context, viewer: Viewer, processId: string): Promise<StartForm> {
  const { process, definition, model } = await findProcess(context, viewer, processId);
  if (!mayStart(viewer, process)) throw noSuchProcess();
  const { id, key, tenant } = process;
  const fields = model.start?.form.filter((field) => field.editable || isComputed(field)) ?? [];
  const { name, suspended } = definition;
  const { documentation: description, unbound } = model;
  const awaited = labelsOf(await fieldsAwaited(context, viewer, process, model));
  return { id, key, tenant, name, description, fields, unbound, mayBind: isAdmin(viewer), suspended, awaited };
}
