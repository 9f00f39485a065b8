import { defaultStepSettings } from "../../engine/model/step-settings.ts";
import { defaultPolicy } from "../../engine/policies/built-in/index.ts";
import { blankClause } from "./conditions.ts";
import { type Approval, type Branch, type Card, type Design, type Handling, newId } from "./design.ts";

// What a design, a card and a branch start as.

export const blankDesign = (name: string): Design => ({
  key: newId("process"),
  name,
  description: "",
  namespace: "urn:countersign:processes",
  summaryFields: [],
  fields: [],
  cards: [],
});

export const blankBranch = (more: Partial<Branch> = {}): Branch => ({
  id: newId("branch"),
  name: "",
  rule: [],
  cards: [],
  ...more,
});

export const conditionalBranch = () => blankBranch({ rule: [[blankClause]] });

const step = { instructions: "", holders: [], fields: [], settings: defaultStepSettings };

export const blankApproval = (name: string): Approval => ({
  kind: "approval",
  id: newId("approval"),
  name,
  ...step,
  approvers: [],
  policy: defaultPolicy,
  policySettings: {},
  sequential: false,
  rejectionEndsRequest: true,
});

export const blankHandling = (name: string): Handling => ({
  kind: "handling",
  id: newId("handling"),
  name,
  ...step,
  question: "",
  branches: [],
});

export function blankCard(kind: Exclude<Card["kind"], "component">, name: string): Card {
  const id = newId(kind);
  switch (kind) {
    case "approval":
      return blankApproval(name);
    case "handling":
      return blankHandling(name);
    case "copy":
      return { kind, id, name, people: [] };
    case "condition":
      return { kind, id, name: "", branches: [conditionalBranch(), blankBranch()] };
    case "parallel":
      return { kind, id, name: "", branches: [blankBranch(), blankBranch()] };
    case "delay":
      return { kind, id, name, wait: { length: 1, unit: "days" } };
    case "call":
      return { kind, id, name, process: "", inputs: [] };
  }
}
