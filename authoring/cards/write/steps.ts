import { formCodec } from "../../../engine/model/extensions/form.ts";
import { approversCodec } from "../../../engine/model/extensions/people.ts";
import { policyCodec } from "../../../engine/model/extensions/policy.ts";
import { stepCodec } from "../../../engine/model/extensions/step.ts";
import type { ApproverSource } from "../../../engine/model/graph.ts";
import { element, extensionElements, type Markup } from "../../../engine/xml/markup.ts";
import type { Approval, Holder, StepCard } from "../design.ts";
import { formOf } from "../subjects.ts";

/** Escapes text for a place where the engine would evaluate `${…}`. */
export const literal = (text: string) => text.replace(/[$#]\{/g, "\\$&");

export function stepMarkup(card: StepCard, peopleFields: Set<string>): Markup {
  const { id, name, instructions, holders } = card;
  const approval = card.kind === "approval" ? card : undefined;
  return element("userTask", { id, name: literal(name), ...assignment(holders, peopleFields) }, [
    instructions && element("documentation", {}, literal(instructions)),
    extensionElements(
      ...(approval ? policyMarkup(approval) : []),
      stepCodec.write(card.settings),
      formCodec.write(formOf(card)),
    ),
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
    policyCodec.write({ policy, settings: policySettings, rejectionEndsRequest }),
    (approvers.length > 0 || !holders.length) && approversCodec.write(approvers),
  ];
}

/** Seats do not depend on the loop. It is there for the order, and for the diagram's marker. */
function hasSeveralSeats({ approvers, holders, sequential }: Approval): boolean {
  if (!approvers.length && holders.length) return false;
  const isOne = ({ kind }: ApproverSource) => kind === "person" || kind === "manager" || kind === "department-head";
  return sequential || approvers.length > 1 || !approvers.every(isOne);
}
