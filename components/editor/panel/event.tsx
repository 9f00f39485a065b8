import { Autocomplete, Checkbox, NativeSelect, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { endOutcomes, outcomeCodec } from "@/engine/model/extensions/attributes.ts";
import { NameInput } from "../../logic-flows/code-input.tsx";
import { asXml } from "../canvas/extensions.ts";
import { isA, partOf, partsOf, tagOf } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";
import { ConditionInput } from "./condition-input.tsx";
import { type Declared, declaredNames, nameIn, setName } from "./declared.ts";
import { Section, type SectionProps, Setting } from "./section.tsx";
import { Timer } from "./timer.tsx";
import { Service } from "./work.tsx";

const kinds = ["timer", "message", "signal", "error", "escalation", "conditional", "link"] as const;

export function Event({ writer, part }: SectionProps) {
  const t = useTranslations();
  const isTask = isA(part, "ReceiveTask");
  const definition = isTask ? part : partsOf(part, "eventDefinitions")[0];
  const kind = isTask ? "message" : kinds.find((each) => definition && tagOf(definition) === `${each}EventDefinition`);
  const isThrown = isA(part, "ThrowEvent");
  const flag = isA(part, "BoundaryEvent")
    ? "cancelActivity"
    : part.$parent?.get("triggeredByEvent") && isA(part, "StartEvent") && "isInterrupting";
  const inner = definition && { writer, part: definition };
  return (
    <Section title={kind ? t(`editor.event.kinds.${kind}`) : t("compare.event")}>
      {!definition && (
        <Text c="dimmed" fz={13}>
          {t("editor.event.plain")}
        </Text>
      )}
      {inner && kind === "timer" && <Timer {...inner} />}
      {inner && kind === "message" && (isThrown ? <Service {...inner} /> : <Name {...inner} kind={kind} />)}
      {inner && kind === "signal" && <Signal {...inner} />}
      {inner && (kind === "error" || kind === "escalation") && (
        <>
          <Name {...inner} kind={kind} description={isThrown ? undefined : t("editor.event.anyCode")} />
          {!isThrown && <Setting {...inner} name={`${kind}CodeVariable`} label={t("editor.event.codeVariable")} />}
          {!isThrown && kind === "error" && (
            <Setting {...inner} name="errorMessageVariable" label={t("editor.event.messageVariable")} />
          )}
        </>
      )}
      {definition && kind === "conditional" && (
        <ConditionInput
          value={partOf(definition, "condition")?.get("body")}
          onChange={(body) => writer.setExpression(definition, "condition", body)}
        />
      )}
      {definition && kind === "link" && (
        <NameInput
          label={t("editor.event.link")}
          value={definition.name}
          onChange={(name) => writer.update(definition, { name })}
        />
      )}
      {flag && kind && kind !== "error" && (
        <Checkbox
          label={t("editor.event.interrupting")}
          checked={part.get<boolean>(flag)}
          onChange={({ target }) => writer.update(part, { [flag]: target.checked })}
        />
      )}
      {isA(part, "StartEvent") && isA(part.$parent, "Process") && (
        <Setting writer={writer} part={part} name="initiator" label={t("editor.event.initiator")} />
      )}
      {isA(part, "EndEvent") && (
        <NativeSelect
          label={t("editor.end.outcome")}
          data={[
            { value: "", label: t("editor.end.byVotes") },
            ...endOutcomes.map((value) => ({ value, label: t(`statuses.${value}`) })),
          ]}
          value={outcomeCodec.read(asXml(part)) ?? ""}
          onChange={({ target }) => writer.setAttribute(part, outcomeCodec, target.value)}
        />
      )}
    </Section>
  );
}

function Name({ writer, part, kind, description }: SectionProps & { kind: Declared; description?: string }) {
  const t = useTranslations("editor.event.names");
  return (
    <Autocomplete
      label={t(kind)}
      description={description}
      data={declaredNames(writer, kind).filter((name) => name !== nameIn(part, kind))}
      value={nameIn(part, kind)}
      onChange={(name) => setName(writer, part, kind, name)}
    />
  );
}

function Signal({ writer, part }: SectionProps) {
  const t = useTranslations("editor.event");
  const signal = partOf(part, "signalRef");
  return (
    <>
      <Name writer={writer} part={part} kind="signal" />
      {signal?.$parent && (
        <Checkbox
          label={t("local")}
          checked={settingOf(signal, "scope") === "processInstance"}
          onChange={({ target }) => writer.setSettings(signal, { scope: target.checked ? "processInstance" : "" })}
        />
      )}
    </>
  );
}
