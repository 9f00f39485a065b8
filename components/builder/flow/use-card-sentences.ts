import { useFormatter, useTranslations } from "next-intl";
import { type Clause, hasValue, type Rule } from "@/authoring/cards/conditions.ts";
import type { Approval, Card, Design } from "@/authoring/cards/design.ts";
import { emptiesTakingDefault } from "@/authoring/cards/empty-values.ts";
import { clausesOf, type Row, rowsOf } from "@/authoring/cards/ranges.ts";
import { asShown, currencyOf, type Subject, subjectsIn, testable } from "@/authoring/cards/subjects.ts";
import type { Named } from "@/engine/base/named.ts";
import { labelFor } from "@/engine/forms/label.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { capabilitiesOf, defaultsOf, isBuiltIn } from "@/engine/policies/built-in/index.ts";
import type { Drawing } from "@/server/processes/drawing.ts";
import { useNameOf } from "../../common/person.tsx";
import { useWords } from "../../common/use-words.ts";
import { useComponentWords } from "../../logic-flows/use-component-words.ts";
import type { Source } from "../../policy/use-sources.ts";
import { useValueText } from "../../request/values.tsx";

const gap = "…";

export function useSubjectLabel() {
  const t = useTranslations("builder.sentences");
  return ({ label, isDays }: Subject) => (isDays ? t("days", { field: label }) : label);
}

/** How cards and branches read. `choices` is undefined while it is being fetched. */
export function useCardSentences(
  design: Design,
  names: { of(kind: "person" | "group", id: string): Named },
  choices: Pick<Drawing, "policies" | "processes"> | undefined,
) {
  const t = useTranslations("builder.sentences");
  const flow = useTranslations("builder.flow");
  const designer = useTranslations("designer");
  const [words, nameOf] = [useWords(), useNameOf()];
  const [format, textOf, labelOf] = [useFormatter(), useValueText(), useSubjectLabel()];
  const subjects = asShown(subjectsIn(design), design).map((each) =>
    typeOf(each).isUntyped && each.label === each.name ? { ...each, label: labelFor(each.name) } : each,
  );
  const components = useComponentWords((name) => subjects.find((each) => each.name === name)?.label ?? labelFor(name));
  const fieldNamed = (name: string) => subjects.find((each) => each.name === name)?.label ?? (name || gap);
  const person = (id: string) => nameOf(names.of("person", id));

  function sourceText(source: Source): string {
    if (source.kind === "managers") return t("managers", source);
    if (!("id" in source)) return t(source.kind);
    if (source.kind === "field") return t("field", { field: fieldNamed(source.id) });
    return source.kind === "group" ? names.of("group", source.id).name : person(source.id);
  }
  const people = (sources: Source[], type?: "disjunction") => words.list(sources.map(sourceText), type) || gap;
  const isOne = ([first, second]: Source[]) =>
    !second && /^(person|manager|department-head|requester)$/.test(first?.kind ?? "person");

  function ruleText(policy: string, entered: Approval["policySettings"], voters: string): string {
    if (!isBuiltIn(policy)) {
      const title = choices?.policies.find(({ name }) => name === policy)?.title;
      return t("plugin", { voters, rule: title ? words.local(title) : policy });
    }
    const settings = defaultsOf(policy).map(([name, fallback]) => [name, String(entered[name] ?? fallback ?? gap)]);
    return t(policy, {
      ...Object.fromEntries(settings),
      voters,
      comparison: entered.comparison === "more-than" ? "more" : "least",
      people: words.list([entered.people ?? []].flat().map(String).map(person)) || gap,
    });
  }

  function approvalText({ approvers, holders, policy, policySettings, sequential }: Approval): string {
    if (!approvers.length && holders.length) return t("alone", { voters: people(holders, "disjunction") });
    const voters = people(approvers);
    const isPlain = capabilitiesOf(policy).isPlainForOne?.(policySettings);
    if (isOne(approvers) && isPlain) return t("alone", { voters });
    const rule = ruleText(policy, policySettings, voters);
    return sequential ? t("inOrder", { rule }) : rule;
  }

  function valueText(subject: Subject, { value, test }: Clause): string {
    const { type, options } = subject;
    const { holdsPeople, hasOnlyOptions, isDate } = typeOf({ type });
    if (holdsPeople) return person(value);
    if (hasOnlyOptions) return options?.find((option) => option.value === value)?.label ?? value;
    if (isDate && !Number.isNaN(Date.parse(value)))
      return format.dateTime(new Date(value), { dateStyle: "medium", timeZone: "UTC" });
    if (/^(equals|differs|contains|lacks|is|is-not|from|before)$/.test(test)) return t("quoted", { text: value });
    return textOf({ kind: "number", digits: value, money: false, currency: currencyOf(subject, subjects) });
  }

  function rowText(row: Row): string {
    const { field, test } = row;
    const subject = testable(subjects).find(({ name }) => name === field);
    if (!field) return gap;
    const clauses = clausesOf(row);
    const [value = gap, to = gap] = clauses.map((clause, index) => {
      // A range of dates is written up to the day after its last.
      const said = index && row.test === "between" ? row.to : clause.value;
      if (!said || !hasValue(clause)) return gap;
      return subject ? valueText(subject, { ...clause, value: said }) : said;
    });
    const said = { field: subject ? labelOf(subject) : field, value, to };
    return test === "between" ? designer("test.range", said) : t(`tests.${test}`, said);
  }

  function cardText(card: Card): string {
    switch (card.kind) {
      case "approval":
        return approvalText(card);
      case "handling":
        return t(isOne(card.holders) ? "handles" : "oneHandles", { people: people(card.holders) });
      case "copy":
        return t("copy", { people: people(card.people) });
      case "delay":
        if ("until" in card.wait) return t("until", { field: fieldNamed(card.wait.until) });
        return card.wait.length > 0
          ? t(card.wait.unit === "days" ? "waitDays" : card.wait.unit, { count: card.wait.length })
          : gap;
      case "call":
        return t("call", {
          process:
            choices?.processes.find(({ key }) => key === card.process)?.name ?? ((choices && card.process) || gap),
        });
      case "component":
        return components.summary(card.settings);
      default:
        return "";
    }
  }

  function otherwiseText(card: Card): string {
    const labels = emptiesTakingDefault(design, card).map(({ label }) => t("quoted", { text: label }));
    return labels.length ? flow("orEmpty", { fields: words.list(labels, "disjunction") }) : flow("noneHolds");
  }

  return {
    people,
    otherwise: otherwiseText,
    card: (card: Card) => cardText(card).replace(/^\p{Ll}/u, (first) => first.toUpperCase()),
    rule: (rule: Rule) =>
      t("if", { rule: rule.map((group) => rowsOf(group).map(rowText).join(t("and"))).join(t("or")) }),
  };
}
