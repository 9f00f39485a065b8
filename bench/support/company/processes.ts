import * as xml from "../../../tests/support/models.js";

// The sample company's processes: many of each of a few kinds.

const fields = xml.form(
  { name: "subject", type: "text", required: true },
  { name: "amount", type: "money", currency: "CNY", required: true },
  { name: "reason", type: "long-text" },
);

const decisive = (name: string, settings = {}) => xml.policy(name, settings, { rejectionEndsRequest: true });
const manager = (...settings: string[]) =>
  xml.userTask(
    "manager",
    undefined,
    { name: "Manager 直属上级" },
    xml.extensions(decisive("all-pass"), xml.approvers("manager"), settings),
  );
const offeredTo = (id: string, name: string, groups: string) =>
  xml.userTask(id, undefined, { name, "flowable:candidateGroups": groups });

const steps = {
  leave: [manager()],
  expense: [
    manager(xml.stepSettings({ deadline: { due: { hours: 720 } } })),
    offeredTo("pay", "Pay out 付款", "finance"),
  ],
  purchase: [
    xml.step("vote", decisive("percentage", { share: "60%" }), { name: "Committee 会签" }),
    offeredTo("order", "Order 下单", "${desk}"),
  ],
  contract: [manager(), xml.element("callActivity", { id: "review", calledElement: "legal-review" })],
  payment: [
    xml.userTask("check", "${checker}", { name: "Check 审核", "flowable:dueDate": "PT1M" }),
    xml.serviceTask(
      "split",
      "${amount / parts}",
      { "flowable:async": true },
      xml.extensions(xml.retryCycle("R1/PT1M")),
    ),
    xml.externalTask("transfer", "transfer"),
    xml.catchEvent("settled", xml.element("messageEventDefinition", { messageRef: "settlement" })),
  ],
};

export type Kind = keyof typeof steps;
export const kinds = Object.keys(steps) as Kind[];

function modelOf(id: string, start: string, elements: string[]): string {
  const ids = elements.map((each) => String(/ id="([^"]+)"/.exec(each)?.[1]));
  const process = { id, name: `Sample ${id} 示例` };
  return xml
    .bpmn(process, start, elements, xml.end(), xml.chain("start", ...ids, "end"))
    .replace("<process ", '<message id="settlement" name="settlement" /><process ');
}

export const keyOf = (kind: Kind, set: number) => `${kind}-${String(set).padStart(3, "0")}`;

/** Each set has one process of each kind. They all call one process, which comes first. */
export const modelsOf = (sets: number) => [
  modelOf("legal-review", xml.start(), [offeredTo("legal", "Legal 法务", "legal")]),
  ...Array.from({ length: sets }).flatMap((_, set) =>
    kinds.map((kind) => modelOf(keyOf(kind, set), xml.start(fields), steps[kind])),
  ),
];
