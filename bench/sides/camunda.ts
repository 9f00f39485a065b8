import { peerModel } from "../model.ts";
import { clientOf } from "../support/http.ts";
import { clerk, type OpenTask, requester, theOnly } from "../workload.ts";
import { historyIn, startJava } from "./java.ts";
import type { StartSide } from "./side.ts";

export const camunda: StartSide = async ({ url: databaseUrl, sql }, motion) => {
  const { url, pid, version } = await startJava("camunda", databaseUrl, motion);
  const api = clientOf(`${url}/engine-rest`);
  await api.upload(requester, "/deployment/create", peerModel(motion, "camunda"));
  const tasksOf = (person: string, id: string) => api.get<OpenTask[]>(person, `/task?processInstanceId=${id}`);

  return {
    name: `Camunda ${version}`,
    pid,
    async start({ key, members }) {
      const variables = { users: { value: members }, approvals: { value: 0, type: "Long" } };
      const { id } = await api.post<{ id: string }>(requester, `/process-definition/key/${key}/start`, { variables });
      return { id, tasks: await tasksOf(requester, id) };
    },
    approve: ({ id, assignee }) =>
      api.post(assignee, `/task/${id}/complete`, { variables: { approved: { value: true, type: "Boolean" } } }),
    followUp: async (id) => api.post(clerk, `/task/${theOnly(await tasksOf(clerk, id)).id}/complete`, {}),
    catchUp: async () => {},
    ...historyIn(sql, motion),
    // Its codes for a lost optimistic lock and for a deadlock.
    isConflict: ({ body }) => [1, 10_000].includes(JSON.parse(body).code),
  };
};
