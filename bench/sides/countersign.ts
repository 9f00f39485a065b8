import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Sql } from "postgres";
import { packageRoot } from "../../engine/store/migrate.ts";
import { countersignModel } from "../model.ts";
import { clientOf } from "../support/http.ts";
import { countOf } from "../support/postgres.ts";
import { addPeople, countApproved } from "../support/product.ts";
import { startServer, temporaryFolder } from "../support/programs.ts";
import { clerk, heapMegabytes, type Motion, type OpenTask, password, requester, theOnly } from "../workload.ts";
import type { Side } from "./side.ts";

interface Request {
  id: string;
  tasks: (OpenTask & { state: string })[];
}

/** The built product as `npm start` runs it. Its worker and notifications are on, unless `settings` say otherwise. */
export async function startProduct(databaseUrl: string, settings?: Record<string, string>) {
  const command = [`--max-old-space-size=${heapMegabytes}`, join(packageRoot, "bin", "countersign.mjs"), "start"];
  return startServer(process.execPath, command, {
    PORT: "0",
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_DATA_DIR: await temporaryFolder(),
    COUNTERSIGN_ADMIN_PASSWORD: password,
    ...settings,
  });
}

export async function countersign(
  { url: databaseUrl, sql }: { url: string; sql: Sql },
  motion: Motion,
): Promise<Side & { api: string }> {
  const { url, pid } = await startProduct(databaseUrl);
  const api = clientOf(`${url}/api/v1`);
  await addPeople(sql, [requester, clerk, ...motion.members]);
  await api.send("admin", "POST", "/processes", countersignModel(motion), "application/xml");
  await sql`update process set everyone_may_start = true`;

  return {
    name: "Countersign",
    pid,
    api: `${url}/api/v1`,
    start: ({ key, members }) =>
      api.post<Request>(requester, "/requests", { process: key, variables: { users: members } }),
    approve: ({ id, assignee }) => api.post(assignee, `/tasks/${id}/approve`, {}),
    async followUp(requestId) {
      const { tasks } = await api.get<Request>(clerk, `/requests/${requestId}`);
      await api.post(clerk, `/tasks/${theOnly(tasks.filter(({ state }) => state === "open")).id}/complete`, {});
    },
    async catchUp() {
      while (await countOf(sql`select count(*) from (select from delivery where failed_at is null limit 1) first`))
        await setTimeout(10);
    },
    async showPage() {
      assert.match(await (await fetch(`${url}/sign-in`)).text(), /type="password"/);
    },
    async countApproved() {
      const approved = await countApproved(sql, motion);
      assert.equal(await countSealedAndTold(sql), approved, "A request has no seal, or its requester was not told.");
      return approved;
    },
    countVotes: () => countOf(sql`select count(*) from task where step = 'vote' and state = 'approved'`),
    isConflict: ({ status }) => status === 409,
  };
}

function countSealedAndTold(sql: Sql): Promise<number> {
  return countOf(sql`select count(*) from instance join notification on root_id = instance.id
    where state ? 'seal' and kind = 'ended' and person_id = requester`);
}
