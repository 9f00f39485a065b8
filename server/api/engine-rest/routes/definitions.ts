import { decodeBuffer } from "encoding-sniffer";
import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { Call } from "../call.ts";
import { boolean, date, flag, notSupported, optional, text } from "../fields.ts";
import { find, list } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import type { Row } from "../query/table.ts";
import { type Route, type RouteOptions, route } from "../route.ts";
import { definitions } from "../tables/definitions.ts";
import { variables } from "../values/read.ts";
import { writeValues, writingFor } from "../values/write.ts";

/** With no tenant in the path it is the caller's own, which is also where their deployments go. */
async function newestByKey(call: Call): Promise<Row> {
  const key = call.param("key");
  const tenant = call.param("tenant") || call.actor.tenant;
  const where = tenant ? { tenantIdIn: [tenant] } : { withoutTenantId: true };
  const [definition] = await list(call, definitions, { key, latestVersion: true, ...where });
  if (definition) return definition;
  const place = tenant ? `in the tenant "${tenant}"` : "without a tenant";
  throw new Refusal("not-found", `There is no process definition with the key "${key}" ${place}.`);
}

const starting = z.object({
  variables,
  businessKey: optional(text()),
  withVariablesInReturn: flag,
  caseInstanceId: notSupported,
  startInstructions: optional(z.array(z.unknown()).max(0, "are refused, because they could skip an approval")),
});

async function start(call: Call, definition: Row) {
  const { variables: typed, businessKey, withVariablesInReturn } = await call.body(starting);
  const actor = call.anonymous ? undefined : call.actor;
  const definitionId = String(definition.id);
  const { instance, variables } = await call.context.engine.integration.start(
    { definitionId },
    { typed, businessKey, actor },
  );
  return {
    id: instance.id,
    definitionId,
    definitionKey: definition.key,
    businessKey: instance.businessKey,
    caseInstanceId: null,
    ended: instance.status !== "running",
    suspended: instance.suspended,
    tenantId: definition.tenantId,
    links: call.linksTo("process-instance", instance.id),
    variables: withVariablesInReturn ? writeValues(variables, writingFor(call.context)) : undefined,
  };
}

const suspending = z.object({ suspended: boolean, includeProcessInstances: flag, executionDate: optional(date) });

async function setSuspended({ context, actor, body }: Call, definition: Row) {
  const { suspended, includeProcessInstances: includeRequests, executionDate: at } = await body(suspending);
  await context.engine.definitions.setSuspended({
    definitionId: String(definition.id),
    suspended,
    includeRequests,
    at,
    actor,
  });
}

async function xmlOf({ context }: Call, { id }: Row) {
  const { bytes } = await context.engine.repository.source(String(id));
  return { id, bpmn20Xml: decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8" }) };
}

function routesUnder(path: string, definitionOf: (call: Call) => Promise<Row>, starting?: RouteOptions): Route[] {
  return [
    route("GET", `${path}/xml`, async (call) => xmlOf(call, await definitionOf(call))),
    route("PUT", `${path}/suspended`, async (call) => setSuspended(call, await definitionOf(call))),
    route("POST", `${path}/start`, async (call) => start(call, await definitionOf(call)), starting),
  ];
}

export const definitionRoutes = [
  ...["/process-definition/key/:key", "/process-definition/key/:key/tenant-id/:tenant"].flatMap((path) => [
    route("GET", path, newestByKey),
    ...routesUnder(path, newestByKey),
  ]),
  ...queryRoutes("/process-definition", definitions),
  ...routesUnder("/process-definition/:id", (call) => find(call, definitions, call.param("id")), {
    statuses: { "not-found": 500 },
  }),
];
