import { createFormatter, createTranslator } from "next-intl";
import { askedText, ruleSentence } from "../../../common/rule-sentences.ts";
import { valueText } from "../../../common/value-text.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { namesIn } from "../../../engine/expressions/variable-reads.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { labelFor } from "../../../engine/forms/label.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import type { ApproverSource, FlowNode, ProcessModel, UserTask } from "../../../engine/model/graph.ts";
import { componentOf, fieldsIn, isApproval } from "../../../engine/model/graph.ts";
import type { Rule } from "../../../engine/policies/rule.ts";
import { type Locale, messages } from "../../../messages/index.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { inLanguage } from "../../platform/language.ts";
import { askedBy, askedBySources, ruleView } from "../rule-view.ts";

export type Wording = ReturnType<typeof wordingOf>;

/** How the things in one version of a process are called. */
export function wordingOf(given: Context, tenant: string, model: ProcessModel, locale: Locale) {
  // The model is as it is written, but people and groups have the names that the reader knows.
  const context = inLanguage(given, locale);
  const t = createTranslator({ locale, messages: messages[locale] });
  const format = createFormatter({ locale });
  const list = (items: string[]) => items.join(t("common.comma"));
  const fields = fieldsIn(model);
  const byName = grouped(fields, ({ name }) => name);
  const field = (name: string) => byName.get(name)?.[0];
  const isPlainEnd = (it: FlowNode) => it.type === "endEvent" && !it.outcome && !it.parent;
  const [end, otherEnd] = [...model.nodes.values()].filter(isPlainEnd);

  const textOf = valueText(t, format, locale);
  const label = (name: string) =>
    field(name)?.label ?? model.shown.find((each) => each.name === name)?.label ?? labelFor(name);
  const yesNo = (value: boolean | undefined) => t(value ? "common.yes" : "common.no");

  /** In the cards' words, where they have one. */
  function kind(it: FlowNode): string {
    if (it.type.endsWith("Gateway") && it.incoming.length > 0 && it.outgoing.length === 1 && !it.outgoing[0]?.condition)
      return t("compare.merge");
    if (it.type === "userTask") return t(isApproval(it) ? "builder.kinds.approval" : "builder.kinds.handling");
    if (it.type === "parallelGateway") return t("builder.kinds.parallel");
    if (it.type === "callActivity") return t("builder.kinds.call");
    if (it.type === "intermediateCatchEvent" && it.trigger.kind === "timer") return t("builder.kinds.delay");
    if (componentOf(it)) return t("builder.kinds.component");
    return t("copy" in it && it.copy ? "builder.kinds.copy" : `editor.kinds.${it.type}`);
  }

  /** A gateway or an event seldom has a name, so it is known by what it tests, or by the step before it. */
  function node(it: FlowNode): string {
    if (it.name || it.type === "userTask") return it.name ?? it.id;
    if ((it === end && !otherEnd) || it === model.start) return kind(it);
    if (it.type === "endEvent" && it.outcome) return t(`builder.flow.ends.${it.outcome}`);
    const read = it.outgoing.flatMap(({ condition }) => (condition ? namesIn(condition.syntax) : []));
    const tested = [...new Set(read.filter(field))].slice(0, 3).map(label);
    if (it.type.endsWith("Gateway") && tested.length) return t("compare.on", { kind: kind(it), fields: list(tested) });
    let before: FlowNode | undefined = it;
    for (let back = 0; before && !before.name && back < 5; back++)
      before = before.type === "boundaryEvent" ? before.attachedTo : before.incoming[0]?.source;
    return before?.name ? t("compare.after", { kind: kind(it), step: before.name }) : kind(it);
  }

  /** A value that a file spells out, as a request's page would show it in this field. */
  function value(of: Partial<Pick<Field, "type" | "options" | "currency">> | undefined, written: string): string {
    const { isYesOrNo, isDate, isText } = of?.type ? typeOf({ type: of.type }) : {};
    const option = of?.options?.find((each) => each.value === written);
    if (option || isText) return option?.label ?? written;
    if (isYesOrNo) return yesNo(written === "true");
    if (isDate && /^\d{4}-\d\d-\d\d$/.test(written) && !Number.isNaN(Date.parse(written)))
      return textOf({ kind: "date", date: new Date(written), hasTime: false });
    const isNumber = /^-?\d+(\.\d+)?$/.test(written);
    return isNumber ? textOf({ kind: "number", digits: written, money: false, currency: of?.currency }) : written;
  }

  async function process(key: string): Promise<string> {
    const [found] = await context.sql<{ name: string }[]>`
      select name from process join definition on process_id = process.id and version = latest_version
      where tenant = ${tenant} and key = ${key}`;
    return found?.name ?? key;
  }
  return {
    t,
    model,
    list,
    field,
    kind,
    node,
    label,
    yesNo,
    value,
    process,
    namer: (ids: string[]) => peopleNamed(context, tenant, ids),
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
