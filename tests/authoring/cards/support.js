import { createTranslator } from "next-intl";
import { blankApproval, blankBranch, blankDesign } from "../../../authoring/cards/blanks.ts";
import { cardsIn } from "../../../authoring/cards/design.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { templateOf } from "../../../authoring/cards/templates.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { messages } from "../../../messages/index.ts";

export const person = (id) => ({ kind: "person", id });
export const text = (name, more) => ({ name, label: name, type: "text", ...more });
export const designOf = (key, more) => ({ ...blankDesign(key), key, ...more });
export const approval = (id, approver, more) => ({ ...blankApproval(id), id, approvers: [person(approver)], ...more });

export const onlyIf = (id, [field, test, value], more) => ({
  ...{ kind: "condition", id, name: "" },
  branches: [blankBranch({ id: `${id}Yes`, rule: [[{ field, test, value }]], ...more }), blankBranch()],
});

export const together = (...runs) => ({
  ...{ kind: "parallel", id: "fork", name: "" },
  branches: runs.map((cards) => blankBranch({ cards })),
});

export function template(name, locale = "en") {
  const t = createTranslator({ locale, messages: messages[locale], namespace: "builder.words" });
  const staff = [{ kind: "group", id: "staff" }];
  const cast = { committee: staff, procurement: staff, finance: staff, peopleTeam: staff, legal: staff };
  return templateOf(name, t, { ...cast, cfo: [person("cfo")], fallback: "cfo" });
}

export const reopened = (design) => readDesign(writeDesign(design)).design;
export const cardNamed = (design, name) => cardsIn(design.cards).find((card) => card.name === name);
