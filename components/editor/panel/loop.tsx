import { Checkbox, NativeSelect } from "@mantine/core";
import { useTranslations } from "next-intl";
import { approversCodec } from "@/engine/model/extensions/people.ts";
import { NameInput } from "../../logic-flows/code-input.tsx";
import { extensionFor } from "../canvas/extensions.ts";
import { isA, type Part, partOf } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";
import { Section, type SectionProps } from "./section.tsx";

const kinds = ["once", "parallel", "sequential", "while"] as const;
type Kind = (typeof kinds)[number];

function kindOf(loop: Part | undefined): Kind {
  if (!loop) return "once";
  return isA(loop, "StandardLoopCharacteristics") ? "while" : loop.get("isSequential") ? "sequential" : "parallel";
}

export function Loop({ writer, part }: SectionProps) {
  const t = useTranslations("editor.loop");
  const loop = partOf(part, "loopCharacteristics");
  // Its approvers are its instances.
  if (extensionFor(part, approversCodec) || part.get("triggeredByEvent")) return null;
  const kind = kindOf(loop);
  const choose = (next: Kind) => {
    const isSequential = next === "sequential";
    if (loop && kind !== "while" && (isSequential || next === "parallel")) return writer.update(loop, { isSequential });
    const type = next === "while" ? "StandardLoopCharacteristics" : "MultiInstanceLoopCharacteristics";
    writer.update(part, {
      loopCharacteristics: next === "once" ? undefined : writer.create(type, isSequential ? { isSequential } : {}),
    });
  };
  const expression = (of: Part, name: string) => ({
    value: partOf(of, name)?.get("body"),
    onChange: (body: string) => writer.setExpression(of, name, body),
  });
  /** BPMN has a way of its own to say each of these, which the vendor's attribute replaces. */
  const setting = (of: Part, name: string, standard: string, written: string | undefined) => ({
    value: settingOf(of, name) || written,
    onChange(value: string) {
      writer.update(of, { [standard]: undefined });
      writer.setSettings(of, { [name]: value });
    },
  });
  return (
    <Section title={t("title")} open={Boolean(loop)}>
      <NativeSelect
        label={t("kind")}
        data={kinds.map((value) => ({ value, label: t(value) }))}
        value={kind}
        onChange={({ target }) => choose(target.value as Kind)}
      />
      {loop && kind === "while" && (
        <>
          <NameInput label={t("condition")} placeholder="${tries < 3}" {...expression(loop, "loopCondition")} />
          <Checkbox
            label={t("testBefore")}
            checked={loop.get<boolean>("testBefore")}
            onChange={({ target }) => writer.update(loop, { testBefore: target.checked })}
          />
        </>
      )}
      {loop && kind !== "while" && (
        <>
          <NameInput
            label={t("collection")}
            placeholder="${reviewers}"
            {...setting(loop, "collection", "loopDataInputRef", partOf(loop, "loopDataInputRef")?.id)}
          />
          <NameInput
            label={t("item")}
            {...setting(loop, "elementVariable", "inputDataItem", partOf(loop, "inputDataItem")?.name)}
          />
          <NameInput label={t("cardinality")} {...expression(loop, "loopCardinality")} />
          <NameInput
            label={t("completion")}
            description={isA(part, "UserTask") && t("completionHelp")}
            {...expression(loop, "completionCondition")}
          />
        </>
      )}
    </Section>
  );
}
