import { createFormatter, createTranslator } from "next-intl";
import { askedText, ruleSentence } from "../../../common/rule-sentences.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { labelFor } from "../../../engine/forms/label.ts";
import type { ApproverSource, FlowNode, ProcessModel, UserTask } from "../../../engine/model/graph.ts";
import { fieldsIn } from "../../../engine/model/graph.ts";
import type { Rule } from "../../../engine/policies/rule.ts";
import { type Locale, messages } from "../../../messages/index.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { askedBy, askedBySources, ruleView } from "../rule-view.ts";

export type Wording = ReturnType<typeof wordingOf>;

/** How the things in one version of a process are called. */
export function wordingOf(context: Context, tenant: string, model: ProcessModel, locale: Locale) {
  const t = createTranslator({ locale, messages: messages[locale] });
  const format = createFormatter({ locale });
  const list = (items: string[]) => items.join(t("common.comma"));
  const fields = fieldsIn(model);
  const byName = grouped(fields, ({ name }) => name);
  const field = (name: string) => byName.get(name)?.[0];
  const isPlainEnd = (it: FlowNode) => it.type === "endEvent" && !it.outcome && !it.parent;
  const [end, otherEnd] = [...model.nodes.values()].filter(isPlainEnd);

  function kind(it: FlowNode): string {
    if (it.type.endsWith("Gateway") && it.incoming.length > 0 && it.outgoing.length === 1 && !it.outgoing[0]?.condition)
      return t("compare.merge");
    return t("copy" in it && it.copy ? "builder.kinds.copy" : `editor.kinds.${it.type}`);
  }

  /** A gateway or an event seldom has a name, so it is known by the step before it. */
  function node(it: FlowNode): string {
    let before: FlowNode | undefined = it;
    for (let back = 0; before && !before.name && back < 5; back++)
      before = before.type === "boundaryEvent" ? before.attachedTo : before.incoming[0]?.source;
    if (it.name || it.type === "userTask") return it.name ?? it.id;
    if (it === end && !otherEnd) return kind(it);
    return before?.name ? t("compare.after", { kind: kind(it), step: before.name }) : kind(it);
  }
  return {
    t,
    model,
    list,
    field,
    kind,
    node,
    label: (name: string) => field(name)?.label ?? labelFor(name),
    yesNo: (value: boolean | undefined) => t(value ? "common.yes" : "common.no"),
    people: async (ids: string[]) => list(ids.map(await peopleNamed(context, tenant, ids)).map(({ name }) => name)),
    groups: async (ids: string[]) => list(ids.map(await groupsNamed(context, tenant, ids)).map(({ name }) => name)),
    asked: async (step: UserTask) => askedText(t, await askedBy(context, tenant, model, step)),
    sources: async (sources: ApproverSource[]) => askedText(t, await askedBySources(context, tenant, model, sources)),
    rule: async (rule: Rule) =>
      ruleSentence(t, await ruleView(context, tenant, rule), false, {
        list: (items) => format.list(items),
        local: (text) => (typeof text === "string" ? text : (text[locale] ?? text.en)),
      }),
  };
}
