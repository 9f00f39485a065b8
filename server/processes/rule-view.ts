import type { Asked, RuleView } from "../../common/rule-sentences.ts";
import { remembered } from "../../engine/base/remembered.ts";
import type { Syntax } from "../../engine/expressions/syntax.ts";
import type { Field } from "../../engine/forms/field.ts";
import { labelFor } from "../../engine/forms/label.ts";
import type { ApproverSource, ProcessModel, UserTask } from "../../engine/model/graph.ts";
import { fieldsIn } from "../../engine/model/graph.ts";
import { readsIn } from "../../engine/model/reads.ts";
import { fieldsShownBy } from "../../engine/model/sight.ts";
import { isBuiltIn } from "../../engine/policies/built-in/index.ts";
import type { Rule } from "../../engine/policies/rule.ts";
import { formatShare } from "../../engine/policies/share.ts";
import { groupsNamed, peopleNamed } from "../directory/names.ts";
import type { Context } from "../platform/context.ts";

const wordedSettings = (settings: object) =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => ["string", "number"].includes(typeof value)));

export async function ruleView(context: Context, tenant: string, rule: Rule): Promise<RuleView> {
  const { share } = rule;
  return {
    policy: rule.policy.name,
    title: rule.policy.title,
    share: share && formatShare(share.share),
    moreThan: share?.comparison === "more-than",
    count: rule.minimumSeats,
    settings: isBuiltIn(rule.policy.name) ? wordedSettings(rule.settings as object) : {},
    designated: rule.designated.map(await peopleNamed(context, tenant, rule.designated)),
  };
}

const askedByField = (model: ProcessModel, id: string): Asked => ({
  kind: "field",
  id,
  name: fieldsByName(model).get(id)?.label ?? labelFor(id),
});

export async function askedBySources(
  context: Context,
  tenant: string,
  model: ProcessModel,
  sources: ApproverSource[],
): Promise<Asked[]> {
  const ids = (kind: string) => sources.flatMap((source) => (source.kind === kind && "id" in source ? source.id : []));
  const names = {
    person: await peopleNamed(context, tenant, ids("person")),
    group: await groupsNamed(context, tenant, ids("group")),
  };
  return sources.map((source): Asked => {
    if (!("id" in source)) return source;
    return source.kind === "field"
      ? askedByField(model, source.id)
      : { kind: source.kind, ...names[source.kind](source.id) };
  });
}

/** Whom the model's own assignee, candidates or collection name. */
export async function askedByModel(
  context: Context,
  tenant: string,
  model: ProcessModel,
  step: UserTask,
): Promise<Asked[]> {
  const { assignee, candidateUsers, candidateGroups, multiInstance } = step;
  const people = [assignee ?? [], candidateUsers].flat();
  const sources: ApproverSource[] = [
    ...people.flatMap(({ fixedText: id }) => (id ? { kind: "person" as const, id } : [])),
    ...candidateGroups.flatMap(({ fixedText: id }) => (id ? { kind: "group" as const, id } : [])),
  ];
  const reads = [
    ...(multiInstance?.collection
      ? readsIn({ expression: multiInstance.collection, role: "collection", node: step })
      : []),
    ...[...people, ...candidateGroups].flatMap((expression) => readsIn({ expression, role: "other", node: step })),
  ];
  const fields = [...new Set(reads.map(({ name }) => name))].map((name): Asked => {
    if (name === model.start?.initiator) return { kind: "requester" };
    return askedByField(model, name);
  });
  const parts = [...people, multiInstance?.collection ?? [], ...assignmentsOf(step)].flat();
  const bound = parts.flatMap(({ syntax }) => namedIn(syntax));
  const requester = bound.filter((each) => each.kind === "requester");
  const others = bound.filter((each) => each.kind !== "requester");
  return [...fields, ...requester, ...(await askedBySources(context, tenant, model, [...sources, ...others]))];
}

/** Those of all forms and the variables that the process shows, each name once. */
export const fieldsOf = (model: ProcessModel): Field[] => [...fieldsByName(model).values()];

const fieldsByName = remembered((model: ProcessModel) => {
  const byName = new Map<string, Field>();
  for (const field of [...fieldsIn(model), ...fieldsShownBy(model)])
    if (!byName.has(field.name)) byName.set(field.name, field);
  return byName;
});

const assignmentsOf = ({ taskListeners }: UserTask) =>
  taskListeners.flatMap((listener) => (listener.kind === "expression" ? listener.expression : []));

/** Whom an expression plainly names, in the shapes that bindings make. */
function namedIn(syntax: Syntax): (ApproverSource | { kind: "requester" })[] {
  if (!("args" in syntax)) return [];
  if (syntax.name === "countersign:manager") return [{ kind: "manager" }];
  if (syntax.name === "countersign:requester") return [{ kind: "requester" }];
  if (!["countersign:list", "setAssignee", "addCandidateUser", "addCandidateUsers"].includes(syntax.name)) return [];
  return syntax.args.flatMap((each) =>
    each.kind === "literal" ? [{ kind: "person", id: String(each.value) }] : namedIn(each),
  );
}

export function askedBy(context: Context, tenant: string, model: ProcessModel, step: UserTask): Promise<Asked[]> {
  const approvers = step.countersign?.approvers;
  return approvers ? askedBySources(context, tenant, model, approvers) : askedByModel(context, tenant, model, step);
}
