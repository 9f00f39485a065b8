import { Checkbox } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { BlockSettings, FlowSettings } from "@/engine/model/component-settings.ts";
import { blockCodec, logicFlowCodec } from "@/engine/model/extensions/logic.ts";
import { showCodec } from "@/engine/model/extensions/show.ts";
import { ShownVariables } from "../../design/shown-variables.tsx";
import { BlockForm, FlowForm } from "../../logic-flows/flow-form.tsx";
import { jsonFor } from "../canvas/extensions.ts";
import { Section, type SectionProps } from "./section.tsx";

/** Settings that say nothing leave no element behind. */
const ifAny = (settings: object) => (Object.values(settings).some(Boolean) ? settings : undefined);

export function Process({ writer, part }: SectionProps) {
  const t = useTranslations("editor.process");
  const settings = jsonFor<Partial<FlowSettings>>(part, logicFlowCodec);
  const isExecutable = part.get<boolean | undefined>("isExecutable") !== false;
  return (
    <Section title={t("running")} open={Boolean(settings) || !isExecutable}>
      <Checkbox
        label={t("executable")}
        checked={isExecutable}
        onChange={({ target }) => writer.update(part, { isExecutable: target.checked })}
      />
      <FlowForm value={settings ?? {}} onChange={(next) => writer.setExtension(part, logicFlowCodec, ifAny(next))} />
    </Section>
  );
}

export function Shown({ writer, part }: SectionProps) {
  const t = useTranslations("shown");
  const shown = showCodec.shape.safeParse(jsonFor(part, showCodec)).data?.variables;
  return (
    <Section title={t("title")} open={Boolean(shown)}>
      <ShownVariables value={shown} onChange={(next) => writer.setExtension(part, showCodec, next)} />
    </Section>
  );
}

export function Block({ writer, part }: SectionProps) {
  const t = useTranslations("editor");
  const settings = jsonFor<BlockSettings>(part, blockCodec);
  return (
    <Section title={t("block")} open={Boolean(settings)}>
      <BlockForm value={settings ?? {}} onChange={(next) => writer.setExtension(part, blockCodec, ifAny(next))} />
    </Section>
  );
}
