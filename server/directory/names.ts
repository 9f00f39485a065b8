import { z } from "zod";
import { reaches, tenantOf, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { containing, parseInput, tenantName, text } from "../input.ts";

/** A person or group as pages show it. A model can name someone who has no account: they are not `known`. */
export interface Named {
  id: string;
  name: string;
  known: boolean;
}

export type Namer = (id: string) => Named;

function namer(rows: { id: string; name: string }[]): Namer {
  const names = new Map(rows.map(({ id, name }) => [id, name]));
  return (id) => ({ id, name: names.get(id) ?? id, known: names.has(id) });
}

/** Looks up people who can act in a tenant: its own, and admins who have none. With no tenant given, anyone. */
export async function peopleNamed(
  { sql }: Context,
  tenant: string | undefined,
  ids: (string | null | undefined)[],
): Promise<Namer> {
  const wanted = [...new Set(ids.flatMap((id) => id ?? []))];
  return namer(
    await sql<{ id: string; name: string }[]>`select id, name from person where id = any(${wanted}::text[])
      and (tenant = coalesce(${tenant ?? null}, tenant) or tenant = '' and 'admin' = any(roles))`,
  );
}

export async function groupsNamed({ prisma }: Context, tenant: string, ids: string[]): Promise<Namer> {
  return namer(ids.length ? await prisma.group.findMany({ where: { tenant, id: { in: ids } } }) : []);
}

const searching = z.object({ kind: z.enum(["person", "group"]), search: text(200), tenant: tenantName.optional() });

/** For pickers. Anyone may look up their own tenant's colleagues. */
export async function searchDirectory(
  { sql }: Context,
  viewer: Viewer,
  input: z.input<typeof searching>,
): Promise<Named[]> {
  const { kind, search, tenant = tenantOf(viewer) ?? "" } = parseInput(searching, input);
  if (!reaches(viewer, tenant)) return [];
  const pattern = containing(search);
  return [
    ...(await sql<Named[]>`select id, name, true as known from ${sql(kind === "person" ? "person" : "person_group")}
      where tenant = ${tenant} and (name ilike ${pattern} or id ilike ${pattern}) order by id <> ${search}, name limit 30`),
  ];
}
