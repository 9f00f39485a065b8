import type { Component, Named, Template } from "../../../engine/model/component.ts";
import { componentOf, type FlowNode } from "../../../engine/model/graph.ts";
import { conditionText } from "./condition.ts";
import { type Fact, fact, textFact } from "./subject.ts";
import type { Wording } from "./wording.ts";

const partsText = (parts: Template | undefined) =>
  parts
    ?.map((part) => (typeof part === "string" ? part : "secret" in part ? `\${secret('${part.secret}')}` : part.source))
    .join("");

const pairsText = (pairs: Named<Template | Template[number]>[]) =>
  pairs.map(({ name, value }) => [name, partsText([value].flat())].filter(Boolean).join(" = ")).join("\n");

export const timeoutFact = ({ t }: Wording, ms: number | undefined) =>
  textFact(t("flows.form.timeout"), ms === undefined ? undefined : String(ms / 1000));

export function componentFacts(words: Wording, node: FlowNode): Fact[] {
  const { t } = words;
  const component = componentOf(node);
  const guards = [
    fact(t("flows.form.skip"), node.skipsIf, () => node.skipsIf && conditionText(words, node.skipsIf)),
    timeoutFact(words, node.timeoutMs),
  ];
  if (!component) return guards;
  const fields = "flowable" in component ? component.flowable?.fields : undefined;
  return [
    textFact(t("editor.work.kind"), t(`flows.types.${component.type}`)),
    textFact(t("flows.form.inputs"), pairsText(component.inputs)),
    ...Object.entries(requestOf(words, component)).map(([label, text]) => textFact(label, text)),
    textFact(t("flows.form.assignments"), pairsText(component.outputs)),
    ...[...(fields ?? [])].map(([name, { source }]) => textFact(name, source)),
    ...guards,
  ];
}

function requestOf({ t, list }: Wording, component: Component): Record<string, string | undefined> {
  switch (component.type) {
    case "assign":
      return {};
    case "script":
      return { [t("flows.script.source")]: component.source, [t("editor.work.result")]: component.keeps?.name };
    case "sql":
    case "table": {
      const { dataSource, statement, parameters, maxRows } = component;
      return {
        [t("flows.database.dataSource")]: dataSource,
        [t("flows.database.statement")]: statement
          .trim()
          .replace(/\$(\d+)/g, (place, number) => parameters[number - 1]?.source ?? place),
        [t("flows.database.maxRows")]: String(maxRows),
      };
    }
    case "http":
      return {
        [t("flows.http.url")]: `${component.method.source} ${partsText(component.url)}`,
        [t("flows.http.headers")]: pairsText(component.headers),
        [t("flows.http.body")]: partsText(component.body) ?? pairsText(component.json),
        [t("flows.http.accepted")]: list(component.acceptedStatuses.map(String)),
      };
    case "mail": {
      const { addresses, subject, headers, text, html } = component;
      return {
        [t("compare.sender")]: addresses.from?.source,
        ...Object.fromEntries(
          (["to", "cc", "bcc"] as const).map((name) => [t(`flows.mail.${name}`), addresses[name]?.source]),
        ),
        [t("flows.mail.subject")]: subject?.source,
        [t("flows.http.headers")]: pairsText(headers),
        [t("flows.mail.text")]: partsText(text),
        [t("flows.mail.html")]: partsText(html),
      };
    }
  }
}
