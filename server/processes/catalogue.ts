import type { Sql } from "postgres";
import { z } from "zod";
import type { Category, ProcessIcon } from "../../common/catalogue.ts";
import type { Field } from "../../engine/forms/field.ts";
import { isComputed } from "../../engine/forms/formulas.ts";
import { isAdmin, mayStart, type Starters, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { processNameSql, translatedSql } from "../platform/language.ts";
import { findProcess, noSuchProcess } from "./find.ts";
import { byName, hasWords, latestVersions, listing } from "./listing.ts";
import { awaitsSettling, fieldsAwaited, labelsOf, readinessOf } from "./route-fields.ts";

export interface CatalogueEntry {
  id: string;
  /** Pass it as `after` for the entries that follow. */
  definitionId: string;
  name: string;
  description?: string;
  category: Category;
  icon: ProcessIcon;
  tenant: string;
  /** It cannot start while this names anything. */
  unbound: string[];
}

/** A card shows two lines of it. */
const describedIn = 300;

const choosing = listing.extend({
  limit: z.int().min(1).max(1000).default(1000),
  among: z.array(reference).optional(),
  /** As it is named in the viewer's language. */
  category: text(50).optional(),
});

type Stored = Starters & Omit<CatalogueEntry, "description" | "unbound"> & { description: string | null };

const starters = (sql: Sql) => sql`process.id, tenant,
  everyone_may_start as "everyoneMayStart", starter_people as "starterPeople", starter_groups as "starterGroups"`;

const offered = (context: Context, viewer: Viewer, after?: string) =>
  context.sql`${latestVersions(context, viewer, after)} and executable and not suspended`;

/** The processes that this person can start, by name. None is compiled. */
export async function catalogue(context: Context, viewer: Viewer, input: z.input<typeof choosing> = {}) {
  const { sql } = context;
  const { search, after, limit, among, category } = parseInput(choosing, input);
  const entries: CatalogueEntry[] = [];
  for (let last = after, size = limit; ; size *= 2) {
    const rows = await sql<Stored[]>`
      select ${starters(sql)}, definition.id as "definitionId", ${processNameSql(context)} as name, process.category, icon,
        left(${translatedSql(context, sql`description`)}, ${describedIn}) as description
      ${offered(context, viewer, last)} and ${hasWords(context, search, "description")}
      ${among ? sql`and process.id = any(${among}::text[])` : sql``}
      ${category ? sql`and ${category} in (select value from jsonb_each_text(process.category))` : sql``}
      order by ${byName(context)} limit ${size}`;
    const allowed = rows.filter((row) => mayStart(viewer, row));
    for (const row of await readinessOf(context, allowed)) {
      const { id, definitionId, name, description, category, icon, tenant, unbound } = row;
      if (!row.isUnsettled || !awaitsSettling(viewer, id))
        entries.push({
          id,
          definitionId,
          name,
          description: description ?? undefined,
          category,
          icon,
          tenant,
          unbound,
        });
    }
    last = rows[size - 1]?.definitionId;
    if (!last || entries.length >= limit) return entries.slice(0, limit);
  }
}

/** Those of the processes that this person may start. */
export async function catalogueCategories(context: Context, viewer: Viewer): Promise<Category[]> {
  const { sql } = context;
  const rows = await sql<Stored[]>`
    select ${starters(sql)}, process.category ${offered(context, viewer)} and process.category <> '{}'`;
  const categories = rows.flatMap((row) => (mayStart(viewer, row) ? row.category : []));
  return [...new Map(categories.map((category) => [JSON.stringify(category), category])).values()];
}

const recent = { requests: 30, processes: 3 };

/** What this person has filed lately and can start again, latest first. */
export async function recentlyFiled(context: Context, viewer: Viewer): Promise<CatalogueEntry[]> {
  const { sql } = context;
  const filed = await byIndex(
    sql,
    sql<{ id: string }[]>`select (select process_id from definition where id = definition_id) as id from instance
      where requester = ${viewer.id} order by started_at desc, instance.id desc limit ${recent.requests}`,
  );
  const among = [...new Set(filed.map(({ id }) => id))];
  const entries = among.length ? await catalogue(context, viewer, { among }) : [];
  return entries.sort((a, b) => among.indexOf(a.id) - among.indexOf(b.id)).slice(0, recent.processes);
}

export interface StartForm extends Omit<CatalogueEntry, "definitionId" | "category" | "icon"> {
  key: string;
  definitionId: string;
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
  return {
    id,
    key,
    definitionId: definition.id,
    tenant,
    name,
    description,
    fields,
    unbound,
    mayBind: isAdmin(viewer),
    suspended,
    awaited,
  };
}
