import { beforeAll } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";

const staff = {
  ...{ ana: {}, ben: {}, cy: {}, di: {}, rita: {} },
  second: { roles: ["admin"] },
  audrey: { roles: ["auditor"] },
  western: { roles: ["admin"], tenant: "west" },
};

/** The API, and `as.ana.listItems(…)` for each use case of the pages, on a clock that stands still. */
export function useCompany(database, options) {
  const clock = movableClock();
  const api = useApi(database, staff, { clock, ...options });
  const as = {};
  const actingAs = (viewer) =>
    new Proxy({}, { get: (_, name) => (input) => servicesOver(api.context)[name](viewer, input) });
  beforeAll(() => {
    for (const [id, person] of Object.entries({ admin: { roles: ["admin"] }, ...staff }))
      as[id] = actingAs({ id, name: id, tenant: "", roles: ["member"], groups: [], ...person });
  });

  return {
    api,
    as,
    clock,
    /** Di, as the admin of one process. */
    adminOf: (processId) =>
      actingAs({ id: "di", name: "di", tenant: "", roles: ["member"], groups: [], manages: [processId] }),
    /** Answers with the process's id. Everyone may start it. */
    async publish(file, access) {
      const key = await api.publish(file, { everyoneMayStart: true, ...access });
      return (await api.context.prisma.process.findFirstOrThrow({ where: { key } })).id;
    },
    async start(process, variables, by = "rita") {
      const { id } = await as[by].startRequest({ process, variables });
      const read = () => api.context.engine.request(id);
      const taskOf = async (person) =>
        (await read()).tasks.findLast(({ assignee, state }) => assignee === person && state === "open").id;
      const vote = async (person, action = "approve", more = {}) =>
        as[person].decideTask({ taskId: await taskOf(person), action, override: false, ...more });
      return { id, read, taskOf, vote };
    },
  };
}

/** Each row's refusal, or "done". */
export const outcomes = (results) => results.map(({ skipped }) => skipped?.code ?? "done");
