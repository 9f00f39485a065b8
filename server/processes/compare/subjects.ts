import { canonicalJson } from "../../../engine/base/json.ts";
import type { Value } from "../../../engine/base/value.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { type Binding, namesRouteField } from "../../../engine/model/bindings.ts";
import { reachable } from "../../../engine/model/paths.ts";
import type { Access } from "../access.ts";
import { timeoutFact } from "./component-facts.ts";
import { listenersFact, nodeSubjects } from "./node-subjects.ts";
import { fact, type Subject, textFact } from "./subject.ts";
import { translationSubjects } from "./translation-subjects.ts";
import type { Wording } from "./wording.ts";

/** A bound rule is told in words, at its step. */
const withoutRule = (binding: Binding | undefined) =>
  binding?.kind === "policy" ? { ...binding, policy: undefined, settings: undefined } : binding;

/** The process, then its elements in the order that a request meets them. */
export function subjectsOf(words: Wording): Subject[] {
  const { t, model } = words;
  const { name, documentation, executable, dialect, hostCode, listing, data, jobPriority, taskPriority } = model;
  const given = new Set(
    model.routeFields.filter(({ binding }) => binding?.kind === "value").map(({ field }) => field.name),
  );
  const dataObjects = new Map([...data].filter(([name]) => !given.has(name)));
  const facts = [
    textFact(t("editor.name"), name),
    textFact(t("editor.documentation"), documentation),
    fact(t("editor.process.executable"), executable, () => words.yesNo(executable)),
    fact(t("compare.dialect"), dialect.name, () => t(`compare.dialects.${dialect.name}`)),
    fact(t("flows.form.transactional"), model.flow?.transactional ?? false, () =>
      words.yesNo(model.flow?.transactional),
    ),
    timeoutFact(words, model.flow?.timeoutMs),
    textFact(t("flows.form.flowOutputs"), model.flow?.outputs && words.list(model.flow.outputs)),
    ...model.shown.map(({ name, label, currency, to = "everyone" }) =>
      fact(t("shown.fact", { name }), [label, currency, to], () =>
        [label, currency, t(`shown.${to}`)].filter(Boolean).join(" · "),
      ),
    ),
    listenersFact(words, model.executionListeners),
    ...model.routeFields.map(({ field, binding }) =>
      fact(t("routeFields.fact", { field: field.label }), binding, () => {
        if (binding?.kind !== "value") return binding && t("routeFields.requester");
        const { value } = binding;
        if (typeOf(field).isYesOrNo) return words.yesNo(String(value) === "true");
        return typeof value === "string" ? value : canonicalJson(value as Value);
      }),
    ),
    ...hostCode
      .filter(({ name }) => !namesRouteField(name))
      .map(({ name, binding }) =>
        fact(t("compare.binding", { name }), withoutRule(binding), async () => {
          if (!binding || binding.kind === "value") return undefined;
          const detail =
            binding.kind === "people"
              ? await words.people(binding.people)
              : Object.entries(binding).find(([key, value]) => key !== "kind" && typeof value === "string")?.[1];
          return [t(`compare.bindings.${binding.kind}`), detail].filter(Boolean).join(" · ");
        }),
      ),
    fact(
      t("compare.other"),
      [{ ...listing, category: undefined }, dataObjects, jobPriority, taskPriority, model.start?.id],
      () => undefined,
    ),
  ];
  const nodes = new Set([
    ...(model.start ? [model.start, ...reachable(model, model.start, () => true)] : []),
    ...model.nodes.values(),
  ]);
  return [
    { key: "", kind: t("editor.kinds.process"), name: name ?? model.id, facts },
    ...[...nodes].flatMap((node) => nodeSubjects(words, node)),
    ...translationSubjects(words),
  ];
}

export function accessSubject(words: Wording, access: Access): Subject {
  const { t, yesNo } = words;
  const { everyoneMayStart, starterPeople, starterGroups, admins, recuseRequester, allowOverride } = access;
  const starters = async () =>
    words.list([await words.groups(starterGroups), await words.people(starterPeople)].filter(Boolean)) ||
    t("access.admins");
  const facts = [
    fact(t("access.who"), everyoneMayStart || [starterPeople, starterGroups], () =>
      everyoneMayStart ? t("access.everyone") : starters(),
    ),
    fact(t("access.ownAdmins"), admins, () => words.people(admins)),
    fact(t("access.recuse"), recuseRequester, () => yesNo(recuseRequester)),
    fact(t("access.override"), allowOverride, () => yesNo(allowOverride)),
    textFact(t("catalogue.category"), Object.values(access.category).join(" · ") || undefined),
    fact(t("catalogue.icon"), access.icon, () => t(`catalogue.icons.${access.icon}`)),
  ];
  return { key: " access", kind: t("access.title"), name: t("access.title"), facts };
}
