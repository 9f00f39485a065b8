import { Text, Textarea, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { limits } from "@/engine/base/limits.ts";
import { useDesign } from "../../design/use-design.ts";
import { NameInput } from "../../logic-flows/code-input.tsx";
import { allExtensionsOf } from "../canvas/extensions.ts";
import { aliasOf, withoutAliases } from "../canvas/ids.ts";
import { isA, type Part, partOf, partsOf, tagOf } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import { Section, type SectionProps } from "./section.tsx";
import { useElementWords } from "./use-element-words.ts";

export function Name({ writer, part }: SectionProps) {
  const t = useTranslations("editor");
  const { kindOf } = useElementWords();
  const { modeler, element } = writer;
  const isLabelled = part === element.businessObject && element.parent && !isA(part, "Activity");
  const rename = (name: string) => {
    writer.update(part, { name: name || undefined });
    // Only this gives an event, a gateway or a flow the label that shows its name.
    if (isLabelled) service(modeler, "modeling").updateLabel(element, name);
  };
  if (isA(part, "Artifact")) return null;
  return (
    <Section title={kindOf(part)}>
      <TextInput label={t("name")} value={part.name ?? ""} onChange={({ target }) => rename(target.value)} />
    </Section>
  );
}

export function Details({ writer, part }: SectionProps) {
  const t = useTranslations("editor");
  const [documentation, ...more] = partsOf(part, "documentation");
  const describe = (text: string) => {
    if (documentation && text) writer.update(documentation, { text });
    else writer.update(part, { documentation: text ? [writer.create("Documentation", { text }), ...more] : more });
  };
  return (
    <Section title={t("details")} open={Boolean(documentation) || isA(part, "Process")}>
      <Textarea
        label={t("documentation")}
        autosize
        maxRows={8}
        value={documentation?.get("text") ?? ""}
        onChange={({ target }) => describe(target.value)}
      />
      <IdInput writer={writer} part={part} />
    </Section>
  );
}

function IdInput({ writer, part }: SectionProps) {
  const t = useTranslations("editor");
  const { draft } = useDesign();
  const { modeler, element, file } = writer;
  const [typed, setTyped] = useState(withoutAliases(part.id ?? ""));
  const { ids } = service(modeler, "moddle");
  const problemWith = (id: string) => {
    if (aliasOf(id) === part.id) return undefined;
    if (!/^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(id) || id.length > limits.idLength) return t("badId");
    return ids.assigned(aliasOf(id)) ? t("takenId") : undefined;
  };
  const change = (id: string) => {
    setTyped(id);
    if (problemWith(id)) return;
    if (part === element.businessObject) service(modeler, "modeling").updateProperties(element, { id: aliasOf(id) });
    else writer.update(part, { id: aliasOf(id) });
  };
  const isKey = isA(part, "Process");
  return (
    <NameInput
      label={t(isKey ? "key" : "id")}
      description={isKey && t("keyHelp")}
      readOnly={part === file.process && draft.process !== null}
      error={problemWith(typed)}
      value={typed}
      onChange={change}
    />
  );
}

/** What the panel has inputs for. */
const edited =
  /^(countersign:(form|step|approvers|taskListener|component|flow|show)|\w+:(in|out|failedJobRetryTimeCycle))$/;

export function Kept({ part }: SectionProps) {
  const t = useTranslations("editor.kept");
  const others = allExtensionsOf(part).filter(({ $type }) => !edited.test($type));
  const telling = ["event", "id", "name", "class", "expression", "delegateExpression"];
  const whoIn = (role: Part) => partOf(partOf(role, "resourceAssignmentExpression"), "expression")?.get("body");
  const lines = [
    ...others.map((each) => [tagOf(each), ...telling.map((name) => each.get(name))]),
    ...partsOf(part, "resources").map((role) => [tagOf(role), whoIn(role)]),
  ].map((words) => words.filter(Boolean).join(" "));
  if (!lines.length) return null;
  return (
    <Section title={t("title", { count: lines.length })} open={false}>
      <Text c="dimmed" fz={13}>
        {t("help")}
      </Text>
      <Text ff="monospace" size="xs" style={{ whiteSpace: "pre-wrap" }}>
        {lines.join("\n")}
      </Text>
    </Section>
  );
}
