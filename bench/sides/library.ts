import type { Engine } from "../../engine/index.ts";
import { clerk, type Driver, type OpenTask, requester, theOnly } from "../workload.ts";

/** The engine called in this process. */
export function libraryDriver(engine: Engine): Driver {
  return {
    async start({ key, members }) {
      const { id, tasks } = await engine.start({ process: key, actor: { id: requester }, form: { users: members } });
      return { id, tasks: tasks as OpenTask[] };
    },
    approve: ({ id, assignee }) => engine.decide({ taskId: id, actor: { id: assignee }, action: "approve" }),
    async followUp(requestId) {
      const { tasks } = await engine.request(requestId);
      const { id } = theOnly(tasks.filter(({ state }) => state === "open"));
      await engine.decide({ taskId: id, actor: { id: clerk }, action: "complete" });
    },
  };
}
