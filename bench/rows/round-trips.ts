import assert from "node:assert/strict";
import { createApi } from "../../server/api/api.ts";
import type { Row } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { atEnd } from "../support/clean-up.ts";
import { countingProxy } from "../support/counting-proxy.ts";
import { productOn } from "../support/product.ts";
import { fiveSeats, type OpenTask, password } from "../workload.ts";

export const roundTrips: Row = async ({ postgres }) => {
  const proxy = await countingProxy((await postgres.createDatabase()).url);
  atEnd(proxy.close);
  const context = await productOn(proxy.url, [fiveSeats]);
  // Open pages are told later, by one statement for all commands of a tenth of a second. No vote waits for it.
  context.live.close();
  const api = createApi(context);

  async function tripsOf({ id, assignee }: OpenTask): Promise<number> {
    const before = proxy.trips();
    const headers = {
      authorization: `Basic ${btoa(`${assignee}:${password}`)}`,
      "idempotency-key": crypto.randomUUID(),
    };
    const response = await api.request(`/api/v1/tasks/${id}/approve`, { method: "POST", headers });
    assert.equal((await response.json()).state, "approved");
    return proxy.trips() - before;
  }

  const counts: number[] = [];
  for (let turn = 0; turn < 10; turn++) {
    const { id, tasks } = await libraryDriver(context.engine).start(fiveSeats);
    // As if another node had started it.
    if (turn % 2) context.engine.remembered.forget(id);
    for (const task of tasks.slice(0, 2)) counts.push(await tripsOf(task));
  }
  // The first two requests' votes also check a password against its hash, and prepare their statements.
  const most = Math.max(...counts.slice(4));
  const measure = "Round trips to the database for a vote that does not decide, with authentication and idempotency";
  return {
    figures: [
      {
        measure,
        result: `**${most}** (${Math.min(...counts)} on a remembered request)`,
        target: "at most 3",
        isMet: most <= 3,
      },
    ],
  };
};
