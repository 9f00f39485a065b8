import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { type Bilingual, type Language, nameIn } from "../../engine/base/language.ts";
import type { Named, Namer } from "../../engine/base/named.ts";
import { anonymousIntegration, reaches, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, tenantName, text } from "../platform/input.ts";
import { holdsName, peopleWith } from "./search.ts";

interface Row extends Bilingual {
  id: string;
  kind?: string;
  active?: boolean;
}

export function named(row: Row, language?: Language): Named {
  const { id, kind, active = true } = row;
  const name = nameIn(row, language);
  if (kind === "service") return { id, name, known: false, program: kind };
  return active ? { id, name, known: true } : { id, name, known: false, deactivated: true };
}

function namer(rows: Row[], language: Language | undefined): Namer {
  const found = new Map(rows.map((row) => [row.id, row]));
  return (id) => {
    if (id === anonymousIntegration.id)
      return { id, name: anonymousIntegration.name, known: false, program: "anonymous" };
    const row = found.get(id);
    return row ? named(row, language) : { id, name: id, known: false };
  };
}

/** A condition on `person`: a tenant knows its own, and admins and service accounts with none. With no tenant, anyone. */
export const isKnownIn = (sql: Sql, tenant: Fragment | string | null) =>
  sql`(person.tenant = coalesce(${tenant}, person.tenant)
    or person.tenant = '' and ('admin' = any(person.roles) or person.kind = 'service'))`;

/** Names those whom the tenant knows. Anyone else goes by their id. */
export async function peopleNamed(
  { sql, language }: Context,
  tenant: string | undefined,
  ids: (string | null | undefined)[],
): Promise<Namer> {
  const wanted = [...new Set(ids.flatMap((id) => id ?? []))];
  return namer(
    await sql<
      Row[]
    >`select id, name, other_name as "otherName", kind, active from person where id = any(${wanted}::text[])
      and ${isKnownIn(sql, tenant ?? null)}`,
    language,
  );
}

export async function groupsNamed({ prisma, language }: Context, tenant: string, ids: string[]): Promise<Namer> {
  return namer(ids.length ? await prisma.group.findMany({ where: { tenant, id: { in: ids } } }) : [], language);
}

const searching = z.object({
  kinds: z.array(z.enum(["person", "group"])),
  search: text(200),
  tenant: tenantName.optional(),
});

/** For pickers, with groups first. Anyone may look up their own tenant's colleagues. */
export async function searchDirectory({ sql, language }: Context, viewer: Viewer, input: z.input<typeof searching>) {
  const { kinds, search, tenant = tenantOf(viewer) ?? "" } = parseInput(searching, input);
  if (!reaches(viewer, tenant)) return [];
  const isNamed = search ? holdsName(sql, sql`concat_ws(' ', name, other_name, id)`, search) : sql`true`;
  const matching = {
    group: sql`person_group where ${isNamed}`,
    person: sql`${peopleWith(sql, search)} where kind = 'person' and active`,
  };
  const find = async (kind: "person" | "group") => {
    if (!kinds.includes(kind)) return [];
    const order = search ? sql`id <> ${search}, name` : sql`name`;
    const rows = await sql<
      Row[]
    >`select id, name, other_name as "otherName" from ${matching[kind]} and tenant = ${tenant} order by ${order} limit 30`;
    return rows.map((row) => ({ kind, ...named(row, language) }));
  };
  return [...(await find("group")), ...(await find("person"))];
}
