import { ruleOf } from "../../../authoring/cards/conditions.ts";
import { labelOf } from "../../../authoring/cards/labels.ts";
import type { FlowNode } from "../../../engine/model/graph.ts";
import { conditionText } from "./condition.ts";
import { beyond, isMerge, stepsBefore } from "./merges.ts";
import { type Fact, fact } from "./subject.ts";
import type { Wording } from "./wording.ts";

/** Where a request goes from an element, and when. */
export function routeFacts(words: Wording, node: FlowNode): Fact[] {
  const { t } = words;
  const { outgoing, defaultFlow, parent } = node;
  const ways = outgoing.map(({ target }) => beyond(target));
  const wayText = ({ node, joins }: (typeof ways)[number]) =>
    joins.length ? t("compare.onceAllFinish", { step: words.node(node) }) : words.node(node);
  const leadsTo = ways.flatMap(({ node, joins }) => [...joins.map(({ type }) => ` ${type}`), node.id]);
  const flowsTo = new Map<FlowNode, number>();
  // The first that fits is taken, so their order alone can lead a request past its approvers.
  const tried =
    node.type === "exclusiveGateway" ? outgoing.filter((flow) => flow !== defaultFlow && flow.condition) : [];
  const host = node.type === "boundaryEvent" ? node.attachedTo : parent;
  return [
    fact(
      t(node.type === "boundaryEvent" ? "compare.attachedTo" : "compare.inside"),
      host?.id,
      () => host && words.node(host),
    ),
    // With no value, it is said only of an element that is new.
    fact(t("compare.comesAfter"), null, () => words.list([...new Set(stepsBefore(node).map(words.node))])),
    { ...fact(t("compare.leadsTo"), leadsTo, () => words.list([...new Set(ways.map(wayText))])), leadsTo },
    {
      ...fact(
        t("compare.branchOrder"),
        tried.map(({ id }) => id),
        async () => {
          const texts = await Promise.all(tried.map(({ condition }) => condition && conditionText(words, condition)));
          return texts.map((text, index) => `${index + 1}. ${text}`).join(t("compare.then"));
        },
      ),
      isDefault: true,
      isOrder: true,
    },
    ...outgoing.flatMap((flow) => {
      // Flows are known first by where they lead, because an editor may give them new ids.
      const { node: next } = beyond(flow.target);
      const earlier = flowsTo.get(next) ?? 0;
      flowsTo.set(next, earlier + 1);
      const key = JSON.stringify([next.id, earlier]);
      const target = words.node(next);
      const isDefault = flow === defaultFlow;
      const text = () => (isDefault ? t("compare.otherwise") : flow.condition && conditionText(words, flow.condition));
      const name = flow.name && flow.name === spelt(words, flow.condition?.source) ? undefined : flow.name;
      const when = t(isMerge(flow.target) ? "compare.goesOnTo" : "compare.goesTo", { target });
      return [
        { ...fact(when, isDefault || flow.condition, text, key), alias: flow.id, at: flow.id },
        {
          ...fact(t("compare.branchName", { target }), name, () => name, `${key} name`),
          alias: `${flow.id} name`,
          at: flow.id,
        },
      ];
    }),
  ];
}

/** The label that the builder gives a branch with no name. It only repeats the condition. */
function spelt({ field }: Wording, condition = ""): string | undefined {
  const rule = ruleOf(condition);
  const tested = rule?.flat().flatMap((clause) => field(clause.field.replace(/\.days$/, "")) ?? []) ?? [];
  return (
    rule &&
    labelOf(
      rule,
      tested.map(({ name, label, type, options }) => ({ name, label, type, options })),
    )
  );
}
