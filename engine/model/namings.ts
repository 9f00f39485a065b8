import { remembered } from "../base/remembered.ts";
import type { Expression } from "../expressions/expression.ts";
import { descendantsOf } from "../expressions/syntax.ts";
import { typeOf } from "../forms/types/index.ts";
import { expressionsOf } from "./expressions-of.ts";
import type { ApproverSource, FlowNode, ProcessModel, UserTask } from "./graph.ts";
import { peopleInSettings } from "./named-people.ts";

// The one walk that finds people's ids in a model. The checks and a handover both ask it.

export interface Naming {
  node: FlowNode;
  person: string;
  /**
   * `fallback` gets the task if it is overdue or nobody is found. `power` has a weight, a veto or a deputy. `initial` is
   * what a field holds at first. `computed` is a text in an expression that says whom to ask, and may be no id at all.
   */
  as: "asked" | "fallback" | "power" | "copied" | "initial" | "computed";
}

/** In file order. */
export const namingsIn = remembered((model: ProcessModel): Naming[] => [
  ...[...model.nodes.values()].flatMap(namingsAt),
  ...expressionsOf(model).flatMap(({ expression, role, node }) =>
    node && ["assignee", "candidates", "collection"].includes(role) && expression.fixedText === undefined
      ? textsIn(expression).map((person): Naming => ({ node, person, as: "computed" }))
      : [],
  ),
]);

function namingsAt(node: FlowNode): Naming[] {
  const all = (as: Naming["as"], people: string[]) => people.map((person) => ({ node, person, as }));
  const fields = ("form" in node ? node.form : []).flatMap((field) => [field, ...(field.columns ?? [])]);
  const initial = all(
    "initial",
    fields.flatMap((field) => (typeOf(field).holdsPeople ? idsInText(field.initial) : [])),
  );
  if (node.type !== "userTask")
    return [...initial, ...all("copied", idsAmong(("copy" in node && node.copy) || [], "person"))];
  const { whenNobody, deadline } = node.settings;
  const fallbacks = [
    ...(whenNobody.kind === "ask" ? [whenNobody.person] : []),
    ...(deadline?.whenDue.kind === "reassign" ? [deadline.whenDue.to] : []),
  ];
  const powers = peopleInSettings(node.settings).filter((person) => !fallbacks.includes(person));
  return [
    ...all("asked", [...idsAmong(sourcesOf(node), "person"), ...(node.countersign?.rule?.designated ?? [])]),
    ...all("fallback", fallbacks),
    ...all("power", powers),
    ...initial,
  ];
}

/** Whom a step asks, as far as the file spells it out. */
export function sourcesOf({ countersign, assignee, candidateUsers, candidateGroups }: UserTask): ApproverSource[] {
  const named = (kind: "person" | "group", expressions: (Expression | undefined)[]) =>
    expressions.flatMap((each) => idsInText(each?.fixedText).map((id) => ({ kind, id })));
  return (
    countersign?.approvers ?? [...named("person", [assignee, ...candidateUsers]), ...named("group", candidateGroups)]
  );
}

/** The people and the groups that a step's policy seats by name. */
export function seatedBy(node: FlowNode): { people: string[]; groups: string[] } {
  const { approvers = [], rule } = (node.type === "userTask" && node.countersign) || {};
  return {
    people: [...idsAmong(approvers, "person"), ...(rule?.designated ?? [])],
    groups: idsAmong(approvers, "group"),
  };
}

export const idsAmong = (sources: ApproverSource[], kind: "person" | "group") =>
  sources.flatMap((source) => (source.kind === kind && "id" in source ? source.id : []));

export const idsInText = (text = "") => text.split(",").flatMap((id) => id.trim() || []);

/** Whatever in a value could be an id, at any depth. */
export function idsInValue(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return idsInText(String(value));
  return typeof value === "object" && value ? Object.values(value).flatMap(idsInValue) : [];
}

/** The texts that an expression spells out, or that a binding has put in it. */
export const textsIn = ({ syntax }: Expression) =>
  descendantsOf(syntax).flatMap((part) =>
    part.kind === "literal" && typeof part.value === "string" ? idsInText(part.value) : [],
  );
