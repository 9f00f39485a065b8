import { grouped } from "../../../engine/base/grouped.ts";
import { remembered } from "../../../engine/base/remembered.ts";
import { namesIn, withPlainReads } from "../../../engine/expressions/variable-reads.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import {
  type FlowNode,
  type Implementation,
  implementationOf,
  type Listener,
  triggerOf,
} from "../../../engine/model/graph.ts";
import type { Passing } from "../../../engine/model/mappings.ts";
import type { Trigger } from "../../../engine/model/triggers.ts";
import { componentFacts } from "./component-facts.ts";
import { conditionText } from "./condition.ts";
import { fieldSubjects } from "./field-subjects.ts";
import { isMerge } from "./merges.ts";
import { routeFacts } from "./routes.ts";
import { stepFacts } from "./step-facts.ts";
import { type Fact, fact, type Subject, textFact } from "./subject.ts";
import type { Wording } from "./wording.ts";

/** What the facts below speak of. A change to anything else is reported too, without its values. */
const told = [
  ...["id", "type", "name", "title", "description", "documentation", "outgoing", "defaultFlow", "form", "hidden"],
  ...[
    "assignee",
    "candidateUsers",
    "candidateGroups",
    "countersign",
    "settings",
    "taskListeners",
    "executionListeners",
  ],
  ...["multiInstance", "async", "trigger", "interrupting", "implementation", "called", "ins", "outs", "copy", "skip"],
  ...["titleField", "summaryFields", "rejectionEndsRequest", "parent", "attachedTo", "outcome", "skipsIf", "timeoutMs"],
  "outcomeField",
];

const startNames = remembered(({ start }: ProcessModel) => new Set(start?.form.map(({ name }) => name)));

/** Those that run as the file has them, by element. */
const scriptsIn = remembered(({ hostCode }: ProcessModel) => {
  const scripts = hostCode.filter(({ name, binding }) => name.startsWith("script:") && binding?.kind !== "script");
  return grouped(
    scripts.flatMap(({ uses }) => uses),
    ({ elementId }) => elementId,
  );
});

export function nodeSubjects(words: Wording, node: FlowNode): Subject[] {
  if (isMerge(node)) return [];
  const { t, model } = words;
  const name = words.node(node);
  const step = node.type === "userTask" ? node : undefined;
  const rest = Object.entries(node).filter(
    ([key, value]) =>
      !told.includes(key) && !["line", "incoming", "boundaries", "children"].includes(key) && value !== undefined,
  );
  const flowParts = node.outgoing.flatMap(({ skip, executionListeners }) => [skip ?? [], executionListeners].flat());
  const { accept = "accept", reject = "reject" } = step?.countersign ?? {};
  const facts = [
    { ...textFact(t("editor.name"), node.name), isDefault: true },
    { ...fact(t("compare.kind"), node.type, () => words.kind(node)), isDefault: true },
    textFact(t("editor.documentation"), node.documentation),
    ...(step ? stepFacts(words, step) : []),
    ...workFacts(words, node),
    ...routeFacts(words, node),
    fact(t("compare.other"), [rest.sort(), flowParts, accept, reject, step?.outcome], () => undefined),
  ];
  // A step's form also holds the start form's fields that it may edit.
  const isOwn = ({ name }: Field) => node === model.start || !startNames(model).has(name);
  const fields = "form" in node ? node.form.filter(isOwn) : [];
  facts.push({
    ...fact(
      t("compare.fieldOrder"),
      fields.map((field) => field.name),
      () => words.list(fields.map(({ label }) => label)),
    ),
    isDefault: true,
    isOrder: true,
  });
  return [
    { key: node.id, at: node.id, kind: words.kind(node), name, facts },
    ...fieldSubjects(words, fields, node === model.start ? undefined : { key: node.id, name }).map((each) => ({
      ...each,
      at: node.id,
    })),
  ];
}

function workFacts(words: Wording, node: FlowNode): Fact[] {
  const { t, list, yesNo, model } = words;
  const [trigger, work, loop] = [triggerOf(node), implementationOf(node), node.multiInstance];
  const listeners = [...node.executionListeners, ...(node.type === "userTask" ? node.taskListeners : [])].filter(
    ({ kind }) => kind !== "policy",
  );
  const scripts = (scriptsIn(model).get(node.id) ?? []).flatMap(({ source }) => source || []);
  const isAsync = node.async.before || node.async.leave || node.async.after;
  const overItems = loop && (loop.collection ?? loop.cardinality ?? loop.standard?.condition);
  const start = node.type === "startEvent" ? node : undefined;
  const call = node.type === "callActivity" ? node : undefined;
  const copy = "copy" in node ? node.copy : undefined;
  const outcome = node.type === "endEvent" ? node.outcome : undefined;
  const interrupting = "interrupting" in node ? node.interrupting : undefined;
  return [
    fact(
      t(trigger?.kind === "timer" ? "compare.timer" : "compare.event"),
      trigger,
      () => trigger && triggerText(words, trigger),
      "trigger",
    ),
    { ...fact(t("editor.event.interrupting"), interrupting, () => yesNo(interrupting)), isDefault: true },
    fact(t("editor.end.outcome"), outcome, () => outcome && t(`statuses.${outcome}`)),
    fact(t("compare.title"), start?.titleField, () => start?.titleField && words.label(start.titleField)),
    fact(t("compare.summary"), start?.summaryFields, () => list(start?.summaryFields?.map(words.label) ?? [])),
    fact(t("compare.copies"), copy, () => copy && words.sources(copy)),
    ...componentFacts(words, node),
    fact(
      t("editor.work.topic"),
      work?.kind === "external" ? work : undefined,
      () => work?.kind === "external" && work.topic.source,
    ),
    fact(
      t("compare.runs"),
      work?.kind === "external" || work?.kind === "component" ? undefined : work,
      () => work && codeOf(work),
    ),
    textFact(t("editor.work.script"), scripts.join("\n")),
    fact(t("editor.call.process"), call?.called.source, () => call && words.process(call.called.source)),
    fact(t("editor.call.in"), call?.ins, () => list(call?.ins.map((each) => passingText(words, each)) ?? [])),
    fact(t("editor.call.out"), call?.outs, () => list(call?.outs.map((each) => passingText(words, each)) ?? [])),
    fact(t("editor.call.rejectionEnds"), call?.rejectionEndsRequest, () => call && yesNo(call.rejectionEndsRequest)),
    fact(
      t("editor.loop.title"),
      overItems && { ...loop, sequential: node.type !== "userTask" && loop.sequential },
      async () =>
        [
          overItems?.source,
          loop && t(`policy.order.${loop.sequential}`),
          loop?.completionCondition &&
            t("compare.until", { condition: await conditionText(words, loop.completionCondition) }),
        ]
          .filter((part) => overItems && part)
          .join(" · "),
    ),
    fact(t("compare.skip"), node.skip, () => node.skip && conditionText(words, node.skip)),
    {
      ...fact(t("editor.async.title"), node.async, () =>
        [yesNo(isAsync), node.async.retryCycle?.source ?? []].flat().join(" · "),
      ),
      isDefault: !isAsync,
    },
    listenersFact(words, listeners),
  ];
}

const codeOf = (code: Listener | Implementation) =>
  code.kind === "script"
    ? code.source
    : code.kind === "plugin"
      ? code.name
      : code.kind === "expression"
        ? code.expression.source
        : "";

export function listenersFact({ t, list }: Wording, listeners: Listener[]): Fact {
  return fact(t("compare.listeners"), listeners, () => list(listeners.map((each) => `${each.event}: ${codeOf(each)}`)));
}

function triggerText({ t, field }: Wording, trigger: Trigger): string {
  const [day, other] = "when" in trigger ? namesIn(trigger.when.syntax) : [];
  const until = day && !other ? field(day) : undefined;
  if (until && typeOf(until).isDate && "when" in trigger && !/[-+]/.test(trigger.when.source))
    return t("builder.sentences.until", { field: until.label });
  const length = "when" in trigger && /^P(?:(\d+)D|T(\d+)H|T(\d+)M)$/.exec(trigger.when.source);
  if (length) {
    const [, days, hours, minutes] = length;
    const unit = days ? "waitDays" : hours ? "hours" : "minutes";
    return t(`builder.sentences.${unit}`, { count: Number(days ?? hours ?? minutes) });
  }
  const detail =
    "when" in trigger
      ? trigger.when
      : "name" in trigger
        ? trigger.name
        : "condition" in trigger
          ? trigger.condition
          : "code" in trigger && trigger.code;
  return [t(`editor.event.kinds.${trigger.kind}`), typeof detail === "object" ? detail.source : detail]
    .filter(Boolean)
    .join(" · ");
}

function passingText({ t, field }: Wording, passing: Passing): string {
  if (passing.kind === "all") return t("editor.call.all");
  const { source, target } = passing;
  const read = typeof source === "string" ? undefined : withPlainReads(source.syntax);
  const written = typeof source === "string" ? source : source.source;
  return `${target.source} = ${field(read?.kind === "name" ? read.name : written)?.label ?? written}`;
}
