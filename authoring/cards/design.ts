import type { Json } from "../../engine/base/json.ts";
import type { ComponentSettings, ComponentType, FlowSettings } from "../../engine/model/component-settings.ts";
import type { ShownVariable } from "../../engine/model/extensions/show.ts";
import type { Translations } from "../../engine/model/extensions/translations.ts";
import type { ApproverSource } from "../../engine/model/graph.ts";
import type { StepSettings } from "../../engine/model/step-settings.ts";
import type { Rule } from "./conditions.ts";
import type { FormField } from "./form.ts";

// A process as the builder shows it. It is never stored: it is read from BPMN and written back as BPMN, also while it is
// unfinished. Everything in this folder runs in the browser too.

export interface Design {
  key: string;
  name: string;
  description: string;
  /** The file's `targetNamespace`. */
  namespace: string;
  /** A variable that an uploaded file sets to the requester. */
  initiator?: string;
  titleField?: string;
  summaryFields: string[];
  fields: FormField[];
  /** What members see besides the fields. */
  shown?: ShownVariable[];
  translations?: Translations;
  cards: Card[];
  /** Its settings as a logic flow, if it is one. */
  logicFlow?: Partial<FlowSettings>;
}

/** Who is given a task, or offered it where there are several. */
export type Holder = { kind: "person" | "group" | "field"; id: string } | { kind: "manager" | "requester" };

interface Titled<Kind extends string> {
  kind: Kind;
  id: string;
  name: string;
}

interface Step<Kind extends string> extends Titled<Kind> {
  instructions: string;
  /** An approval has them only if its file did, and asks them while it has no approvers. */
  holders: Holder[];
  /** What its holder fills in. */
  fields: FormField[];
  settings: StepSettings;
}

export interface Approval extends Step<"approval"> {
  approvers: ApproverSource[];
  policy: string;
  policySettings: Record<string, Json>;
  sequential: boolean;
  rejectionEndsRequest: boolean;
}

export interface Handling extends Step<"handling"> {
  /** What its holder is asked, if it has outcomes. */
  question: string;
  /** Its outcomes: none, or two or more. The first is the default. */
  branches: Branch[];
}

export interface Copy extends Titled<"copy"> {
  people: ApproverSource[];
}

/** The first branch whose rule holds is taken. The last is the default. */
export interface Condition extends Titled<"condition"> {
  branches: Branch[];
}

export interface Parallel extends Titled<"parallel"> {
  branches: Branch[];
}

export const delayUnits = ["minutes", "hours", "days"] as const;

export interface Delay extends Titled<"delay"> {
  /** What is not chosen yet is NaN or "". */
  wait: { length: number; unit: (typeof delayUnits)[number] } | { until: string };
}

export interface Call extends Titled<"call"> {
  process: string;
  /** The called form's fields. One with no source is left empty. */
  inputs: { target: string; source: string }[];
}

export interface Component extends Titled<"component"> {
  settings: { [Type in ComponentType]: { type: Type } & Partial<ComponentSettings & { type: Type }> }[ComponentType];
}

export type StepCard = Approval | Handling;
export type Card = StepCard | Copy | Condition | Parallel | Delay | Call | Component;

export interface Branch {
  id: string;
  name: string;
  /** Only a condition's branches have one, and not its default. */
  rule: Rule;
  cards: Card[];
  /** Ends the request, in place of going on below. Not for a default or a parallel branch. */
  ends?: "approved" | "rejected" | "completed";
}

export const designLimits = { cards: 300, depth: 8, branches: 20, clauses: 20 } as const;

export const isStep = (card: Card): card is StepCard => card.kind === "approval" || card.kind === "handling";
export const branchesOf = (card: Card) => ("branches" in card ? card.branches : []);

export function defaultBranchOf(card: Card): Branch | undefined {
  if (card.kind === "condition") return card.branches.at(-1);
  return card.kind === "handling" ? card.branches[0] : undefined;
}

/** At any depth, each before what it holds. */
export const cardsIn = (cards: Card[]): Card[] =>
  cards.flatMap((card) => [card, ...branchesOf(card).flatMap((branch) => cardsIn(branch.cards))]);

export const depthOf = (cards: Card[]): number =>
  Math.max(0, ...cards.flatMap(branchesOf).map((branch) => 1 + depthOf(branch.cards)));

/** Random, so that a new step is never taken for a deleted one in reports, nor a field for another process's. */
export function newId(kind: string): string {
  const letters = [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => "bcdfghjkmnpqrtvwxz23456789"[byte % 26]);
  return `${kind.replaceAll("-", "_")}_${letters.join("")}`;
}
