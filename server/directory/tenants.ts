import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";

/** Whether this viewer has more than one company to choose from. */
export async function hasTenants({ sql }: Context, viewer: Viewer): Promise<boolean> {
  if (tenantOf(viewer) !== undefined) return false;
  const [{ found }] = await sql<[{ found: boolean }]>`select exists (select from person where tenant <> '')
    or (select max(tenant) from process) > '' is true or (select max(tenant) from person_group) > '' is true as found`;
  return found;
}
