import type { ApproverSource } from "../../../engine/model/graph.ts";
import { defaultStepSettings, type StepSettings } from "../../../engine/model/step-settings.ts";
import type { Approval, Holder, StepCard } from "../design.ts";
import type { FormField } from "../form.ts";
import { formOf } from "../subjects.ts";
import { element, extensions, json, literal, type Markup } from "./markup.ts";

export const formMarkup = (fields: FormField[]) => fields.length > 0 && json("countersign:form", { fields });

export function sourcesMarkup(tag: string, sources: ApproverSource[]): Markup {
  const children = sources.map((source) =>
    element(`countersign:${source.kind}`, {
      ref: "id" in source ? source.id : undefined,
      levels: "levels" in source ? source.levels : undefined,
    }),
  );
  return element(tag, {}, children);
}

export function stepMarkup(card: StepCard, peopleFields: Set<string>): Markup {
  const { id, name, instructions, holders } = card;
  const approval = card.kind === "approval" ? card : undefined;
  return element("userTask", { id, name: literal(name), ...assignment(holders, peopleFields) }, [
    instructions && element("documentation", {}, literal(instructions)),
    extensions(...(approval ? policyMarkup(approval) : []), settingsMarkup(card.settings), formMarkup(formOf(card))),
    approval &&
      hasSeveralSeats(approval) &&
      element("multiInstanceLoopCharacteristics", { isSequential: approval.sequential }),
  ]);
}

/** One person gets the task. Any more are offered it. */
function assignment(holders: Holder[], peopleFields: Set<string>): Markup["attributes"] {
  const groups = holders.filter(({ kind }) => kind === "group").map(holderText);
  const people = holders.filter(({ kind }) => kind !== "group").map(holderText);
  const isList = holders.some((holder) => holder.kind === "field" && peopleFields.has(holder.id));
  if (people.length === 1 && !groups.length && !isList) return { "countersign:assignee": people[0] };
  return { "countersign:candidateUsers": people.join(","), "countersign:candidateGroups": groups.join(",") };
}

function holderText(holder: Holder): string {
  if (!("id" in holder)) return `\${countersign:${holder.kind}()}`;
  return holder.kind === "field" ? `\${${holder.id}}` : literal(holder.id);
}

function policyMarkup({ policy, policySettings, rejectionEndsRequest, approvers, holders }: Approval) {
  return [
    element("countersign:taskListener", { event: "complete", policy, rejectionEndsRequest }, [
      Object.keys(policySettings).length > 0 && json("countersign:settings", policySettings),
    ]),
    (approvers.length > 0 || !holders.length) && sourcesMarkup("countersign:approvers", approvers),
  ];
}

/** Seats do not depend on the loop. It is there for the order, and for the diagram's marker. */
function hasSeveralSeats({ approvers, holders, sequential }: Approval): boolean {
  if (!approvers.length && holders.length) return false;
  const isOne = ({ kind }: ApproverSource) => kind === "person" || kind === "manager" || kind === "department-head";
  return sequential || approvers.length > 1 || !approvers.every(isOne);
}

function settingsMarkup(settings: StepSettings) {
  const differing = Object.entries(settings).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(defaultStepSettings[name as keyof StepSettings]),
  );
  return differing.length > 0 && json("countersign:step", Object.fromEntries(differing));
}
