import { isRefusal } from "../../base/refusal.ts";
import { descendantsOf, type Syntax } from "../../expressions/syntax.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import { trial } from "../../policies/trial.ts";

/** The step would wait for an admin to fill seats, or reject what everyone approved. */
export function impossibleRule(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((task) => {
    const completion = task.countersign ? undefined : task.multiInstance?.completionCondition;
    if (completion && descendantsOf(completion.syntax).some(asksForMoreThanAll)) {
      const message = `${completion.source} asks for more than all of them. A share runs from 0 to 1, such as 0.6.`;
      return warning(task, "impossible-share", message, completion.source);
    }
    const people = mostPeopleAt(task);
    // A step that names nobody is told just that, by `nobody-asked`.
    return people?.length ? cannotPass(task, people) : [];
  });
}

/** `people` are the most that the step can ask. */
export function cannotPass(task: UserTask, people: string[]): Finding[] {
  const rule = task.countersign?.rule;
  if (!rule) return [];
  const count = new Set([...people, ...rule.designated]).size;
  const votes = Array.from({ length: count }, (_, position) => ({ position, vote: "approved" as const }));
  try {
    if (count >= rule.minimumSeats && (count > mostTried || trial(rule, people, votes).standing.verdict === "accept"))
      return [];
  } catch (error) {
    // A plugin that fails says so itself, at the first vote or on the policy's page.
    if (isRefusal(error)) return [];
    throw error;
  }
  const message = `It asks at most ${count}, and its rule is not met even if all approve. Ask more people, or ease the rule.`;
  return [warning(task, "impossible-rule", message, `${count}`)];
}

const mostTried = 200;

/** Undefined where the data or the directory decides how many. */
function mostPeopleAt({ countersign, multiInstance, assignee }: UserTask): string[] | undefined {
  if (!countersign?.approvers) return multiInstance ? undefined : [assignee?.fixedText ?? ":holder"];
  const people: string[] = [];
  for (const [index, source] of countersign.approvers.entries()) {
    if (source.kind === "group" || source.kind === "field" || source.kind === "chosen") return undefined;
    // No person's id has a colon.
    const unnamed = Array.from({ length: "levels" in source ? source.levels : 1 }, (_, level) => `${index}:${level}`);
    people.push(...(source.kind === "person" ? [source.id] : unnamed));
  }
  return people;
}

function asksForMoreThanAll(syntax: Syntax): boolean {
  if (syntax.kind !== "binary" || syntax.left.kind !== "binary" || syntax.right.kind !== "literal") return false;
  const { operator, right: whole } = syntax.left;
  if (operator !== "div" || whole.kind !== "name" || whole.name !== "nrOfInstances" || syntax.left.left.kind !== "name")
    return false;
  const share = Number(syntax.right.value);
  return syntax.operator === "gt" ? share >= 1 : (syntax.operator === "ge" || syntax.operator === "eq") && share > 1;
}
