import type { TypedValue } from "../base/value.ts";
import { instanceLocals, loopItems } from "../elements/loop-items.ts";
import { Expression } from "../expressions/expression.ts";
import { operandOfTyped } from "../expressions/operand.ts";
import { chosenFieldOf } from "../model/chosen-approvers.ts";
import type { ApproverSource, Element, UserTask } from "../model/graph.ts";
import type { Nominee } from "../policies/seating.ts";
import { toNames, toPerson } from "../runtime/people.ts";
import { noteValues } from "../runtime/readings.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";

export interface ModelNominee extends Nominee {
  /** The collection's item. Absent where the person does not come from the model's own list. */
  item?: TypedValue;
}

/** Whom a step asks, in order. */
export async function nomineesOf(run: Run, token: Token, step: UserTask): Promise<ModelNominee[]> {
  const approvers = step.countersign?.approvers;
  if (approvers) return (await peopleFrom(new Scope(run, token), step, approvers)).map((holder) => ({ holder }));

  const loop = step.multiInstance;
  const items: TypedValue[] = loop ? loopItems(new Scope(run, token), step, loop) : [{ type: "Null", value: null }];
  const hasCandidates = step.candidateUsers.length + step.candidateGroups.length > 0;
  return items.map((item, index) => {
    const scope = new Scope(run, token, { id: "", values: new Map(loop && instanceLocals(loop, index, item)) });
    if (step.assignee) return { item, holder: scope.read(step.assignee, step, toPerson) };
    // With no assignee and no candidates, the items themselves are the people.
    const isId = item.type === "String" || item.type === "Integer" || item.type === "Long";
    const names = loop?.collection && isId && !hasCandidates ? loop.collection : undefined;
    return { item, holder: names ? scope.read(names, step, () => toPerson(operandOfTyped(item))) : null };
  });
}

/** A missing manager or an empty group leaves a vacant seat, so that the others cannot pass the step without it. */
export async function peopleFrom(scope: Scope, step: Element, sources: ApproverSource[]): Promise<(string | null)[]> {
  const people: (string | null)[][] = [];
  for (const source of sources) people.push(await peopleOf(scope, step, source));
  return people.flatMap((found) => (found.length ? found : [null]));
}

async function peopleOf(scope: Scope, step: Element, source: ApproverSource): Promise<(string | null)[]> {
  const { ports, instance } = scope.run;
  if (source.kind === "person") return [source.id];
  if (source.kind === "group") return ports.membersOf(source.id);
  if (source.kind === "field" || source.kind === "chosen") {
    const name = "id" in source ? source.id : chosenFieldOf(step);
    noteValues(scope, [name], step);
    return scope.get(name) ? scope.read(new Expression(name, { kind: "name", name }), step, toNames) : [];
  }
  if (instance.requester === null) return [];
  if (source.kind === "department-head") return [await ports.departmentHeadOf(instance.requester)];
  // A chain that is shorter than its levels ends at the top.
  const chain = [instance.requester];
  while (chain.length <= ("levels" in source ? source.levels : 1)) {
    const manager = await ports.managerOf(chain.at(-1) ?? "");
    if (manager === null) break;
    chain.push(manager);
  }
  return chain.slice(1);
}
