import { Autocomplete, Checkbox } from "@mantine/core";
import { useTranslations } from "next-intl";
import { callRejectionCodec } from "@/engine/model/extensions/attributes.ts";
import { useDraftChoices } from "../../builder/use-lookups.ts";
import { PairList } from "../../logic-flows/row-list.tsx";
import { asXml, extensionsOf } from "../canvas/extensions.ts";
import type { Part } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";
import { Section, type SectionProps } from "./section.tsx";

export function Call({ writer, part }: SectionProps) {
  const t = useTranslations("editor.call");
  const processes = useDraftChoices()?.processes ?? [];
  const key = part.get("calledElement") ?? "";
  const all = extensionsOf(part, "in").filter((each) => each.get("variables") === "all");
  const passAll = (isOn: boolean) => {
    const { vendor } = writer.file;
    const isMapping = isOn && vendor === "camunda";
    writer.setSettings(part, { inheritVariables: isOn && !isMapping ? "true" : "" });
    writer.replaceExtensions(part, all, isMapping ? [writer.extension("in", { variables: "all" }, vendor)] : []);
  };
  return (
    <Section title={t("title")}>
      <Autocomplete
        label={t("process")}
        description={processes.find((each) => each.key === key)?.name ?? t("processHelp")}
        data={processes.map((each) => each.key)}
        renderOption={({ option }) => `${processes.find((each) => each.key === option.value)?.name} (${option.value})`}
        value={key}
        onChange={(calledElement) => writer.update(part, { calledElement: calledElement || undefined })}
      />
      <Checkbox
        label={t("passAll")}
        checked={all.length > 0 || settingOf(part, "inheritVariables") === "true"}
        onChange={({ target }) => passAll(target.checked)}
      />
      <Mappings writer={writer} part={part} direction="in" />
      <Mappings writer={writer} part={part} direction="out" />
      <Checkbox
        label={t("rejectionEnds")}
        checked={callRejectionCodec.read(asXml(part))}
        onChange={({ target }) => writer.setAttribute(part, callRejectionCodec, target.checked)}
      />
    </Section>
  );
}

function Mappings({ writer, part, direction }: SectionProps & { direction: "in" | "out" }) {
  const t = useTranslations("editor.call");
  const present = extensionsOf(part, direction).filter((each) => !each.get("variables") && !each.get("businessKey"));
  const rows = present.map((mapping) => ({
    name: mapping.get("target") ?? mapping.get("targetExpression") ?? "",
    value: mapping.get("sourceExpression") ?? mapping.get("source") ?? "",
    mapping,
  }));
  const written = ({ name, value, mapping }: { name: string; value: string; mapping?: Part }) => {
    const source = { [/[$#]\{/.test(value) ? "sourceExpression" : "source"]: value };
    const kept = { local: mapping?.get("local"), transient: mapping?.get("transient") };
    return writer.extension(direction, { ...source, target: name, ...kept }, writer.file.vendor);
  };
  const change = (next: Parameters<typeof written>[0][]) =>
    writer.replaceExtensions(
      part,
      present,
      next.map((row) => rows.find((each) => each === row)?.mapping ?? written(row)),
    );
  return (
    <PairList
      label={t(direction)}
      description={t("mappingHelp", { example: "${amount * 2}" })}
      named={t("variable")}
      add={t("addMapping")}
      path={direction}
      errorAt={() => undefined}
      rows={rows}
      onChange={change}
    />
  );
}
