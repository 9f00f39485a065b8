import type { CommitDecision, CommitLog } from "../connectors/prepared-commits.ts";
import { type Connection, query } from "./table.ts";

export const commitLogOver = (connection: Connection): CommitLog => ({
  begin: async (id, sources) =>
    query(connection, "insert into pending_commit (id, sources) values ($1, $2::text[])", id, sources),

  async decide(id, decision) {
    const text = "update pending_commit set decision = coalesce(decision, $2) where id = $1 returning decision";
    const [row] = await query<{ decision: CommitDecision }>(connection, text, id, decision);
    return row?.decision ?? "rollback";
  },

  takeOver: async (ageSeconds) =>
    query<Awaited<ReturnType<CommitLog["takeOver"]>>[number]>(
      connection,
      `update pending_commit set decision = coalesce(decision, 'rollback')
       where created_at <= now() - make_interval(secs => $1)
       returning id, sources, decision, extract(epoch from now() - created_at)::int as age`,
      ageSeconds,
    ),

  forget: async (id) => query(connection, "delete from pending_commit where id = $1", id),
});
