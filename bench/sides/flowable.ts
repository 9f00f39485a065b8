import { peerModel } from "../model.ts";
import { clientOf } from "../support/http.ts";
import { clerk, type OpenTask, requester, theOnly } from "../workload.ts";
import { historyIn, startJava } from "./java.ts";
import type { StartSide } from "./side.ts";

export const flowable: StartSide = async ({ url: databaseUrl, sql }, motion) => {
  const { url, pid, version } = await startJava("flowable", databaseUrl, motion);
  const api = clientOf(`${url}/process-api`);
  await api.upload(requester, "/repository/deployments", peerModel(motion, "flowable"));
  const tasksOf = async (person: string, id: string) =>
    (await api.get<{ data: OpenTask[] }>(person, `/runtime/tasks?processInstanceId=${id}&size=100`)).data;
  const complete = ({ id, assignee }: OpenTask, variables: object[]) =>
    api.post(assignee, `/runtime/tasks/${id}`, { action: "complete", variables });

  return {
    name: `Flowable ${version}`,
    pid,
    async start({ key, members }) {
      const variables = [
        { name: "users", type: "json", value: members },
        { name: "approvals", type: "long", value: 0 },
      ];
      const starting = { processDefinitionKey: key, variables };
      const { id } = await api.post<{ id: string }>(requester, "/runtime/process-instances", starting);
      return { id, tasks: await tasksOf(requester, id) };
    },
    approve: (task) => complete(task, [{ name: "approved", type: "boolean", value: true }]),
    followUp: async (id) => complete(theOnly(await tasksOf(clerk, id)), []),
    catchUp: async () => {},
    ...historyIn(sql, motion),
    // Its REST layer answers a lost optimistic lock with a 500.
    isConflict: ({ body }) => body.includes("was updated by another transaction concurrently"),
  };
};
