import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { Submitted, VariablePlace } from "../../../../engine/host.ts";
import type { Call } from "../call.ts";
import { identifier, listOf, optional } from "../fields.ts";
import { count, findColumns, writingAskedBy } from "../query/read.ts";
import type { Table } from "../query/table.ts";
import { type Route, route } from "../route.ts";
import { executions } from "../tables/executions.ts";
import { externalTasks } from "../tables/external-tasks.ts";
import { instances } from "../tables/instances.ts";
import { tasks } from "../tables/tasks.ts";
import { contentOf, uploadedValue } from "../values/files.ts";
import { readValue, variables } from "../values/read.ts";
import { writeValue, writeValues } from "../values/write.ts";

/** What holds variables: its table, and the column that names its scope to the engine. */
interface Holder {
  path: string;
  table: Table;
  scope: { scopeId: string } | { taskId: string };
  local?: boolean;
  /** Whether a worker's token may download files here, as both of Camunda's clients do. */
  worker?: boolean;
}

const holders: Holder[] = [
  { path: "/process-instance/:id/variables", table: instances, scope: { scopeId: "process_instance.id" } },
  {
    path: "/execution/:id/localVariables",
    table: executions,
    scope: { scopeId: "execution.scope_id" },
    local: true,
    worker: true,
  },
  { path: "/task/:id/variables", table: tasks, scope: { taskId: "task.id" } },
  { path: "/task/:id/localVariables", table: tasks, scope: { taskId: "task.id" }, local: true },
];

/** The Java client sent `variables` until 2024, and Camunda dropped them without a word. */
const patch = z.object({ modifications: variables, variables, deletions: optional(listOf(identifier)) });

async function placeOf(call: Call, { table, scope, local }: Holder): Promise<VariablePlace> {
  const columns = { requestId: "process_instance.root_id", instanceId: "process_instance.id", ...scope };
  const { instanceId, ...place } = await findColumns<{ requestId: string; instanceId: string }>(
    call,
    table,
    call.param("id"),
    columns,
  );
  if (call.scope === "worker") {
    const locked = await count(call, externalTasks, { processInstanceId: instanceId, locked: true });
    if (!locked.count)
      throw new Refusal(
        "forbidden",
        "A worker's token reads the files of an instance only while a task of it is locked.",
      );
  }
  return { ...place, local, actor: call.actor };
}

function routesOf(holder: Holder): Route[] {
  const { path, worker } = holder;
  const read = async (call: Call) => call.context.engine.integration.variables(await placeOf(call, holder));
  const write = async (call: Call, values: Submitted) =>
    call.context.engine.integration.setVariables(await placeOf(call, holder), values);

  async function readOne(call: Call) {
    const variable = (await read(call)).get(call.param("name"));
    if (!variable) throw new Refusal("not-found", `There is no variable "${call.param("name")}" here.`);
    return variable;
  }

  async function change(call: Call) {
    const { modifications, variables, deletions = [] } = await call.body(patch);
    const deleted = deletions.map((name) => [name, undefined] as const);
    await write(call, new Map([...variables, ...modifications, ...deleted]));
  }

  async function set(call: Call) {
    const name = call.param("name");
    await write(call, new Map([[name, readValue(name, await call.body(z.unknown()))]]));
  }

  async function upload(call: Call) {
    const name = call.param("name");
    await write(call, new Map([[name, await uploadedValue(name, await call.form())]]));
  }

  const ifGone = { statuses: { "not-found": 500 } };
  return [
    route("GET", path, async (call) => writeValues(await read(call), writingAskedBy(call)), ifGone),
    route("POST", path, change, ifGone),
    route("GET", `${path}/:name`, async (call) => writeValue(await readOne(call), writingAskedBy(call))),
    route("PUT", `${path}/:name`, set, ifGone),
    route("DELETE", `${path}/:name`, (call) => write(call, new Map([[call.param("name"), undefined]])), ifGone),
    route("GET", `${path}/:name/data`, async (call) => contentOf(call.param("name"), await readOne(call)), { worker }),
    route("POST", `${path}/:name/data`, upload, ifGone),
  ];
}

export const variableRoutes = holders.flatMap(routesOf);
