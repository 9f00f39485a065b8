import { type Connection, query } from "./table.ts";

export type Decision = "commit" | "rollback";

export async function begin(connection: Connection, id: string, sources: string[]): Promise<void> {
  await query(connection, "insert into pending_commit (id, sources) values ($1, $2::text[])", id, sources);
}

/** Returns the decision that stands, which is an earlier one if there is one. */
export async function decide(connection: Connection, id: string, decision: Decision): Promise<Decision> {
  const text = "update pending_commit set decision = coalesce(decision, $2) where id = $1 returning decision";
  const [row] = await query<{ decision: Decision }>(connection, text, id, decision);
  return row?.decision ?? "rollback";
}

/** What nobody has decided by now is rolled back. */
export function takeOver(connection: Connection, ageSeconds: number) {
  return query<{ id: string; sources: string[]; decision: Decision; age: number }>(
    connection,
    `update pending_commit set decision = coalesce(decision, 'rollback')
     where created_at <= now() - make_interval(secs => $1)
     returning id, sources, decision, extract(epoch from now() - created_at)::int as age`,
    ageSeconds,
  );
}

export async function forget(connection: Connection, id: string): Promise<void> {
  await query(connection, "delete from pending_commit where id = $1", id);
}
