import assert from "node:assert/strict";
import { createApi } from "../../server/api/api.ts";
import { type Call, inputs, notesProcess } from "../inputs.ts";
import { type Row, ratio } from "../row.ts";
import { allocatedBy } from "../support/allocation.ts";
import { ms, table, whole } from "../support/output.ts";
import { productOn } from "../support/product.ts";
import { median, sideBySide, timed } from "../support/timing.ts";
import { password, requester } from "../workload.ts";

export const limits: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  const api = createApi(await productOn(url, []));
  await sql`update person set roles = '{admin}' where id = ${requester}`;
  const turns = scaled(5);

  async function send({ path, body }: Call, statuses = [200, 201]): Promise<void> {
    const headers = {
      authorization: `Basic ${btoa(`${requester}:${password}`)}`,
      "content-length": String(body.length),
    };
    const response = await api.request(path, { method: "POST", headers, body });
    const answer = await response.text();
    assert.ok(statuses.includes(response.status), `${path} answered ${response.status}: ${answer.slice(0, 500)}`);
  }
  async function medianOf(measure: () => Promise<number>): Promise<number> {
    const found = [];
    for (let turn = 0; turn < turns; turn++) found.push(await measure());
    return median(found);
  }
  await send(notesProcess);

  const results: { name: string; line: string[]; time: number; memory: number }[] = [];
  for (const { name, unit, usual, tooLarge, callOf } of inputs) {
    const [small, large, refused] = [callOf(usual), callOf(10 * usual), callOf(tooLarge)];
    const times = await sideBySide(
      // Time varies far more than memory does.
      3 * turns,
      () => send(small),
      () => send(large),
    );
    // One person may keep only so many files that are in no request.
    await sql`delete from upload`;
    const memoryOf = (call: Call) => medianOf(() => allocatedBy(() => send(call)));
    const memory = [await memoryOf(small), await memoryOf(large)] as const;
    const refusal = await medianOf(() => timed(() => send(refused, [400, 413])));
    const growth = { time: times[1] / times[0], memory: memory[1] / memory[0] };
    const line = [
      ...[name, `${whole(usual)} and ${whole(10 * usual)} ${unit}`],
      `${growth.time.toFixed(1)}x (${times.map(ms).join(" and ")})`,
      `${growth.memory.toFixed(1)}x (${memory.map((size) => size.toFixed(1)).join(" and ")} MB)`,
      `${ms(refusal)} (${whole(tooLarge)} ${unit})`,
    ];
    results.push({ name, line, ...growth });
  }

  const figures = (["time", "memory"] as const).map((what) => {
    const worst = results.reduce((most, each) => (each[what] > most[what] ? each : most));
    return ratio(`The most that ${what} grows with ten times the input`, worst[what], worst.name.toLowerCase(), {
      atMost: 12,
    });
  });
  const head = ["Input", "Sizes", "Time", "Memory allocated", "Refusal past the limit"];
  return {
    figures,
    details: table(
      head,
      results.map(({ line }) => line),
    ),
  };
};
