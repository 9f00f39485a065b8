import { NativeSelect } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { type ComponentType, componentTypes } from "@/engine/model/component-settings.ts";
import { componentCodec } from "@/engine/model/extensions/logic.ts";
import { Demands } from "../../design/demands.tsx";
import { useDesign } from "../../design/use-design.ts";
import { CodeInput, NameInput } from "../../logic-flows/code-input.tsx";
import { blankComponent } from "../../logic-flows/component-draft.ts";
import { ComponentForm } from "../../logic-flows/component-form.tsx";
import { useComponentWords } from "../../logic-flows/use-component-words.ts";
import { useConnectorNames } from "../../logic-flows/use-connector-names.ts";
import { withoutAliases } from "../canvas/ids.ts";
import { isA, type Part } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";
import { componentOf } from "./component.ts";
import { Section, type SectionProps, Setting } from "./section.tsx";

const ways = ["external", "expression", "class", "delegateExpression"] as const;
/** `other` is a vendor's own type of task, such as Flowable's `http`. */
type Kind = (typeof ways)[number] | ComponentType | "other" | "";

function kindOf(part: Part): Kind {
  const type = settingOf(part, "type");
  const component = componentOf(part);
  if (component) return component.type;
  if (type) return type.startsWith("external") ? "external" : "other";
  return ways.find((name) => settingOf(part, name)) ?? "";
}

const resultName = (part: Part) => (settingOf(part, "resultVariableName") ? "resultVariableName" : "resultVariable");

export function Work(props: SectionProps) {
  const t = useTranslations("editor.work");
  return (
    <Section title={t("title")}>
      {isA(props.part, "ScriptTask") ? <Script {...props} /> : <Service {...props} />}
    </Section>
  );
}

/** `part` is a task, or the definition of a message that is sent. */
export function Service({ writer, part }: SectionProps) {
  const t = useTranslations("editor.work");
  const words = useComponentWords();
  const names = useConnectorNames() ?? { dataSources: [], secrets: [] };
  // An attribute that is still empty is not in the file, so the choice cannot be read back from there.
  const [kind, setKind] = useState(kindOf(part));
  const component = componentOf(part);
  const isFound = useDesign().findings.some(({ elementId }) => elementId === withoutAliases(part.id ?? ""));
  const choose = (next: Kind) => {
    setKind(next);
    const type = componentTypes.find((each) => each === next);
    const cleared = Object.fromEntries(
      [...ways, "topic", "resultVariable", "resultVariableName"].map((name) => [name, ""]),
    );
    writer.setSettings(part, { ...cleared, type: next === "external" ? next : "" });
    writer.setExtension(part, componentCodec, type && blankComponent(type, names));
  };
  const data = [
    ...(kind === "" ? [{ value: "", label: t("choose") }] : []),
    ...(kind === "other" ? [{ value: kind, label: settingOf(part, "type") }] : []),
    ...(isA(part, "ServiceTask") ? componentTypes.map((value) => ({ value, label: words.title(value) })) : []),
    ...ways.map((value) => ({ value, label: t(`ways.${value}`) })),
  ];
  const shared = { writer, part };
  return (
    <>
      <NativeSelect
        label={t("kind")}
        data={data}
        value={kind}
        onChange={({ target }) => choose(target.value as Kind)}
      />
      <Demands elementId={withoutAliases(part.id ?? "")} />
      {component && (
        <ComponentForm
          key={kind}
          names={names}
          showsMissing={isFound}
          value={component}
          onChange={(next) => writer.setExtension(part, componentCodec, next)}
        />
      )}
      {kind === "external" && <Setting {...shared} name="topic" label={t("topic")} description={t("topicHelp")} />}
      {(kind === "class" || kind === "delegateExpression") && (
        <Setting {...shared} name={kind} label={t(`ways.${kind}`)} description={t("codeHelp")} />
      )}
      {kind === "expression" && (
        <>
          <Setting {...shared} name={kind} label={t("ways.expression")} placeholder="${price * count}" />
          <Setting {...shared} name={resultName(part)} label={t("result")} />
        </>
      )}
    </>
  );
}

function Script({ writer, part }: SectionProps) {
  const t = useTranslations("editor.work");
  const text = (name: string) => ({
    value: part.get(name),
    onChange: (value: string) => writer.update(part, { [name]: value || undefined }),
  });
  return (
    <>
      <NameInput label={t("language")} description={t("languageHelp")} placeholder="juel" {...text("scriptFormat")} />
      <CodeInput label={t("script")} minRows={6} {...text("script")} />
      <Setting writer={writer} part={part} name={resultName(part)} label={t("result")} />
    </>
  );
}
