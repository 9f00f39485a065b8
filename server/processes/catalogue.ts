import { z } from "zod";
import type { Field } from "../../engine/forms/field.ts";
import { isComputed } from "../../engine/forms/formulas.ts";
import { isAdmin, mayStart, type Starters, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { containing, parseInput, reference } from "../platform/input.ts";
import { findProcess, noSuchProcess } from "./find.ts";
import { latestVersions, listing } from "./listing.ts";
import { awaitsSettling, fieldsAwaited, labelsOf, readinessOf } from "./route-fields.ts";

export interface CatalogueEntry {
  id: string;
  /** Pass it as `after` for the entries that follow. */
  definitionId: string;
  name: string;
  description?: string;
  tenant: string;
  /** It cannot start while this names anything. */
  unbound: string[];
}

/** A card shows three lines of it. */
const describedIn = 300;

const choosing = listing.extend({
  limit: z.int().min(1).max(1000).default(1000),
  among: z.array(reference).optional(),
});

type Stored = Starters & { definitionId: string; name: string; description: string | null };

/** The processes that this person can start, by name. None is compiled. */
export async function catalogue(context: Context, viewer: Viewer, input: z.input<typeof choosing> = {}) {
  const { sql } = context;
  const { search, after, limit, among } = parseInput(choosing, input);
  const pattern = containing(search);
  const entries: CatalogueEntry[] = [];
  for (let last = after, size = limit; ; size *= 2) {
    const rows = await sql<Stored[]>`
      select process.id, definition.id as "definitionId", name, left(description, ${describedIn}) as description, tenant,
        everyone_may_start as "everyoneMayStart", starter_people as "starterPeople", starter_groups as "starterGroups"
      ${latestVersions(sql, viewer, last)} and executable and not suspended
      ${search ? sql`and (name ilike ${pattern} or description ilike ${pattern})` : sql``}
      ${among ? sql`and process.id = any(${among}::text[])` : sql``}
      order by name, process.id limit ${size}`;
    const allowed = rows.filter((row) => mayStart(viewer, row));
    for (const { id, definitionId, name, description, tenant, unbound, isUnsettled } of await readinessOf(
      context,
      allowed,
    ))
      if (!isUnsettled || !awaitsSettling(viewer, id))
        entries.push({ id, definitionId, name, description: description ?? undefined, tenant, unbound });
    last = rows[size - 1]?.definitionId;
    if (!last || entries.length >= limit) return entries.slice(0, limit);
  }
}

export interface StartForm extends Omit<CatalogueEntry, "definitionId"> {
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
