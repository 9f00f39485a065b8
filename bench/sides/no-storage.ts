import assert from "node:assert/strict";
import { newId } from "../../engine/base/ids.ts";
import { behaviours } from "../../engine/commands/behaviours.ts";
import { decide } from "../../engine/commands/decide.ts";
import { start } from "../../engine/commands/start.ts";
import { readDefinitions } from "../../engine/compile/read/definitions.ts";
import { Registry } from "../../engine/model/plugins.ts";
import type { Task } from "../../engine/runtime/records.ts";
import { newInstance } from "../../engine/runtime/records.ts";
import { Run } from "../../engine/runtime/run.ts";
import { settle } from "../../engine/runtime/settle.ts";
import { directoryPorts } from "../../engine/services/directory.ts";
import { noRows } from "../../engine/store/requests.ts";
import { countersignModel } from "../model.ts";
import { type Motion, requester, theOnly, votesNeeded } from "../workload.ts";

/**
 * The engine's commands on a request that stays in memory between them, as bpmn-engine's does. They check the form and
 * the voter, and write the chained history, as they always do.
 */
export function withoutStorage(motion: Motion): () => Promise<void> {
  const registry = new Registry([]);
  const { model } = theOnly(readDefinitions(Buffer.from(countersignModel(motion)), registry).processes);

  return async () => {
    const now = new Date();
    const instance = newInstance({
      id: newId(),
      tenant: "",
      definitionId: motion.key,
      requester,
      recuseRequester: false,
      now,
    });
    const run = await Run.over(instance, [], {
      now,
      timeZone: "UTC",
      newId,
      actor: requester,
      mayOverrule: true,
      allowsOverride: false,
      jobId: null,
      registry,
      behaviours,
      rows: noRows,
      modelOf: async () => model,
      hasIncident: async () => false,
      findCallee: async () => undefined,
      ...directoryPorts(undefined, undefined as never, instance, now),
    });
    async function take(task: Task, action: "approve" | "complete") {
      run.ports.actor = task.assignee;
      await decide(run, task, { actor: { id: String(task.assignee) }, action });
      await settle(run);
    }

    await start(run, { form: { users: motion.members } });
    for (const task of (await run.ledger.openTasks()).slice(0, votesNeeded(motion))) await take(task, "approve");
    await take(theOnly(await run.ledger.openTasks()), "complete");
    assert.equal(run.changes().instance.status, "approved");
  };
}
