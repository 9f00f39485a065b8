import { expect } from "vitest";
import { verifyPack } from "../../engine/evidence/verify.ts";
import { createApi } from "../../server/api/api.ts";
import { createContext } from "../../server/boot/context.ts";
import { claimSecret } from "../../server/secret/claim.ts";
import { movableClock } from "../support/clock.js";
import { password } from "../support/passwords.js";
import { finish, secret } from "./in-flight.js";

/** Finishes the requests in flight, from the time at which they were left, and checks the evidence of each. */
export async function finishAll(database, leftAt) {
  const clock = movableClock(leftAt);
  await claimSecret(database.sql, { secret });
  const context = createContext({ database, secret, clock });
  const api = createApi(context);
  const ids = await finish(api.request, async () => {
    clock.move("P31D");
    await context.engine.runDueJobs();
  });
  context.live.close();
  for (const id of ids) {
    const headers = { authorization: `Basic ${btoa(`admin:${password}`)}` };
    const pack = await (await api.request(`/api/v1/requests/${id}/audit-pack`, { headers })).json();
    expect(verifyPack(pack, context.engine.registry.policies)).toMatchObject({
      problems: [],
      keys: [context.engine.auditPacks.publicKey()],
    });
  }
}
