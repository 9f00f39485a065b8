import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { Received } from "../../../../engine/host.ts";
import type { Call } from "../call.ts";
import { executionIdOf } from "../executions.ts";
import { flag, identifier, notSupported, optional, text } from "../fields.ts";
import { findColumns } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { executions } from "../tables/executions.ts";
import { subscriptions } from "../tables/subscriptions.ts";
import { variables } from "../values/read.ts";
import { writeValues, writingFor } from "../values/write.ts";

const tenancy = { tenantId: optional(identifier), withoutTenantId: flag };

/** With neither field it reaches every tenant that the caller may see. */
function tenantOf({ tenantId, withoutTenantId }: { tenantId?: string; withoutTenantId: boolean }) {
  if (tenantId && withoutTenantId)
    throw new Refusal("invalid-input", '"tenantId" and "withoutTenantId" exclude each other.');
  return withoutTenantId ? "" : tenantId;
}

const senderOf = (call: Call) => (call.anonymous ? undefined : call.actor);

async function tokenOf(call: Call, executionId: string) {
  const columns = { requestId: "process_instance.root_id", tokenId: "execution.scope_id" };
  return { ...(await findColumns<typeof columns>(call, executions, executionId, columns)), actor: senderOf(call) };
}

function instanceOf(call: Call, { instanceId: id, definitionId, definitionKey, businessKey, ended, tenant }: Received) {
  const links = call.linksTo("process-instance", id);
  return {
    id,
    definitionId,
    definitionKey,
    businessKey,
    ended,
    suspended: false,
    caseInstanceId: null,
    tenantId: tenant || null,
    links,
  };
}

const message = z.object({
  ...tenancy,
  messageName: optional(identifier),
  businessKey: optional(text()),
  processInstanceId: optional(identifier),
  correlationKeys: variables,
  localCorrelationKeys: variables,
  processVariables: variables,
  processVariablesLocal: variables,
  all: flag,
  resultEnabled: flag,
  variablesInResultEnabled: flag,
  processVariablesToTriggeredScope: notSupported,
});

async function correlate(call: Call) {
  const body = await call.body(message);
  const {
    messageName: name,
    businessKey,
    processInstanceId: instanceId,
    correlationKeys: keys,
    localCorrelationKeys: localKeys,
  } = body;
  if (!(name || businessKey || instanceId || keys.size || localKeys.size)) {
    throw new Refusal("invalid-input", "A message needs a messageName, or something else to match by.");
  }
  const sending = {
    name,
    businessKey,
    instanceId,
    keys,
    localKeys,
    tenant: tenantOf(body),
    actor: senderOf(call),
    values: body.processVariables,
    localValues: body.processVariablesLocal,
  };
  const {
    engine: { messaging },
  } = call.context;
  const received = body.all ? await messaging.correlateAll(sending) : [await messaging.correlate(sending)];
  if (!body.resultEnabled) return undefined;
  return received.map((each) => {
    const { requestId, instanceId, tokenId, ended, tenant } = each;
    const id = tokenId === null || tokenId === instanceId ? instanceId : executionIdOf(requestId, tokenId);
    return {
      resultType: tokenId === null ? "ProcessDefinition" : "Execution",
      execution: tokenId === null ? null : { id, processInstanceId: instanceId, ended, tenantId: tenant || null },
      processInstance: tokenId === null ? instanceOf(call, each) : null,
      variables: body.variablesInResultEnabled ? writeValues(each.variables, writingFor(call.context)) : undefined,
    };
  });
}

async function signal(call: Call) {
  const body = await call.body(z.object({ ...tenancy, name: identifier, variables, executionId: optional(text()) }));
  const { name, variables: values, executionId } = body;
  const {
    engine: { messaging },
  } = call.context;
  if (executionId) await messaging.send({ ...(await tokenOf(call, executionId)), kind: "signal", name, values });
  else await messaging.signal({ name, values, tenant: tenantOf(body), actor: senderOf(call) });
}

async function evaluateConditions(call: Call) {
  const body = await call.body(
    z.object({ ...tenancy, variables, businessKey: optional(text()), processDefinitionId: optional(identifier) }),
  );
  const { variables: values, businessKey, processDefinitionId: definitionId } = body;
  const sending = { values, businessKey, definitionId, tenant: tenantOf(body), actor: senderOf(call) };
  return (await call.context.engine.messaging.evaluateConditions(sending)).map((each) => instanceOf(call, each));
}

/** With a `name` it is that message, and without one a trigger. */
async function resume(call: Call, name?: string) {
  const { variables: values } = await call.body(z.object({ variables }));
  const at = { ...(await tokenOf(call, call.param("id"))), values };
  const {
    engine: { messaging },
  } = call.context;
  await (name === undefined ? messaging.trigger(at) : messaging.send({ ...at, kind: "message", name }));
}

const ifGone = { statuses: { "not-found": 500 } };

export const eventRoutes = [
  route("POST", "/message", correlate),
  route("POST", "/signal", signal, ifGone),
  route("POST", "/condition", evaluateConditions),
  route("POST", "/execution/:id/signal", (call) => resume(call), ifGone),
  route(
    "POST",
    "/execution/:id/messageSubscriptions/:name/trigger",
    (call) => resume(call, call.param("name")),
    ifGone,
  ),
  ...queryRoutes("/event-subscription", subscriptions),
];
