import { z } from "zod";
import { typed } from "../../../../engine/base/value.ts";
import type { Fetched, Fetching } from "../../../../engine/host.ts";
import { values } from "../../../platform/input.ts";
import { type Call, parsed } from "../call.ts";
import { writeDate } from "../dates.ts";
import { errorAnswer } from "../errors.ts";
import { executionIdOf } from "../executions.ts";
import { flag, identifier, integer, listOf, milliseconds, optional, text } from "../fields.ts";
import { mostItems } from "../query/read.ts";
import { route } from "../route.ts";
import { writeValues, writingFor } from "../values/write.ts";

const mostTopics = 1000;

/** An empty list is no filter. */
const names = optional(listOf(text())).transform((list) => (list?.length ? list : undefined));

const topicSchema = z.object({
  topicName: identifier,
  lockDuration: optional(milliseconds(Number.MIN_SAFE_INTEGER)),
  variables: optional(listOf(text())),
  localVariables: flag,
  deserializeValues: flag,
  includeExtensionProperties: flag,
  businessKey: optional(text()),
  processDefinitionId: optional(text()),
  processDefinitionIdIn: names,
  processDefinitionKey: optional(text()),
  processDefinitionKeyIn: names,
  processDefinitionVersionTag: optional(text()),
  processVariables: optional(values).transform((given = {}) => Object.entries(given)),
  tenantIdIn: names,
  withoutTenantId: flag,
});
type Topic = z.output<typeof topicSchema>;

const sort = z.object({
  sortBy: z.literal("createTime", { error: ({ input }) => `"${input}" is not supported; only createTime is` }),
  sortOrder: z.enum(["asc", "desc"]),
});

const fetching = z.object({
  workerId: optional(identifier),
  maxTasks: optional(integer()),
  usePriority: flag,
  asyncResponseTimeout: optional(integer(0, 1_800_000)),
  sorting: optional(z.array(sort).max(1)),
  topics: optional(
    z
      .array(topicSchema)
      .max(mostTopics)
      .refine(
        (topics) => topics.flatMap(({ processVariables }) => processVariables).length <= mostTopics,
        `can have at most ${mostTopics} processVariables in all`,
      ),
  ),
});

/** Both must hold, so a single value that the list does not have leaves nothing. */
const both = (one: string | undefined, list: string[] | undefined) =>
  one === undefined ? list : (list ?? [one]).filter((each) => each === one);

function filterOf(topic: Topic): Fetching["topics"][number] {
  const tenants = topic.tenantIdIn?.filter((tenant) => tenant !== "");
  return {
    topic: topic.topicName,
    lockMs: topic.lockDuration ?? 0,
    variableNames: topic.variables,
    localOnly: topic.localVariables,
    businessKey: topic.businessKey,
    definitionIds: both(topic.processDefinitionId, topic.processDefinitionIdIn),
    processKeys: both(topic.processDefinitionKey, topic.processDefinitionKeyIn),
    versionTag: topic.processDefinitionVersionTag,
    tenants: tenants ?? (topic.withoutTenantId ? [""] : undefined),
    variables: new Map(
      topic.processVariables.map(([name, value]) => [parsed("processVariables", identifier, name), typed(name, value)]),
    ),
  };
}

async function fetchAndLock({ context, actor, signal, body }: Call) {
  const { workerId, maxTasks = 0, usePriority, asyncResponseTimeout, sorting, topics = [] } = await body(fetching);
  const filters = topics.map(filterOf);
  // Camunda leaves these three to its engine, and so answers 500.
  if (workerId === undefined) return errorAnswer(500, "workerId: is missing.");
  if (maxTasks < 0) return errorAnswer(500, "maxTasks: must not be negative.");
  if (filters.some(({ lockMs }) => lockMs <= 0)) return errorAnswer(500, "lockDuration: must be above 0.");

  const fetched = await context.engine.externalTasks.fetchAndLock({
    workerId,
    most: Math.min(maxTasks, mostItems),
    topics: filters,
    byPriority: usePriority,
    newestFirst: sorting?.[0]?.sortOrder === "desc",
    waitMs: asyncResponseTimeout,
    signal,
    actor,
  });
  return fetched.map((task) => present(context, task, topics[task.filter]));
}

function present(context: Call["context"], task: Fetched, topic: Topic | undefined) {
  const executionId = executionIdOf(task.rootId, task.tokenId);
  return {
    id: task.id,
    topicName: task.topic,
    workerId: task.workerId,
    lockExpirationTime: task.lockedUntil && writeDate(task.lockedUntil),
    createTime: writeDate(task.createdAt),
    activityId: task.elementId,
    activityInstanceId: executionId,
    executionId,
    processInstanceId: task.instanceId,
    processDefinitionId: task.definitionId,
    processDefinitionKey: task.processKey,
    processDefinitionVersionTag: task.versionTag,
    businessKey: task.businessKey,
    tenantId: task.tenant || null,
    retries: task.retries,
    errorMessage: task.error,
    errorDetails: task.errorDetails,
    priority: BigInt(task.priority),
    suspended: false,
    variables: writeValues(task.variables, writingFor(context, Boolean(topic?.deserializeValues))),
    extensionProperties: topic?.includeExtensionProperties ? Object.fromEntries(task.properties) : {},
  };
}

export const fetchAndLockRoute = route("POST", "/external-task/fetchAndLock", fetchAndLock, {
  worker: true,
  bodyKind: "poll",
});
