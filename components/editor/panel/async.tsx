import { Checkbox } from "@mantine/core";
import { useTranslations } from "next-intl";
import { NameInput } from "../../logic-flows/code-input.tsx";
import { extensionsOf } from "../canvas/extensions.ts";
import { settingOf } from "../canvas/writer.ts";
import { Section, type SectionProps } from "./section.tsx";

/** Flowable's name for each stop, and Camunda's. */
const stops = { before: ["async", "asyncBefore"], after: ["asyncLeave", "asyncAfter"] } as const;

export function Async({ writer, part }: SectionProps) {
  const t = useTranslations("editor.async");
  const { vendor } = writer.file;
  const isOn = (stop: keyof typeof stops) => stops[stop].some((name) => settingOf(part, name) === "true");
  const set = (stop: keyof typeof stops, checked: boolean) => {
    const [flowable, camunda] = stops[stop];
    writer.setSettings(part, {
      [flowable]: "",
      [camunda]: "",
      [vendor === "camunda" ? camunda : flowable]: checked ? "true" : "",
    });
  };
  const cycles = extensionsOf(part, "failedJobRetryTimeCycle");
  const setCycle = ($body: string) =>
    writer.replaceExtensions(
      part,
      cycles,
      $body ? [writer.extension("failedJobRetryTimeCycle", { $body }, vendor)] : [],
    );
  return (
    <Section title={t("title")} open={isOn("before") || isOn("after") || cycles.length > 0}>
      {(["before", "after"] as const).map((stop) => (
        <Checkbox
          key={stop}
          label={t(stop)}
          checked={isOn(stop)}
          onChange={({ target }) => set(stop, target.checked)}
        />
      ))}
      <NameInput label={t("retries")} description={t("retriesHelp")} value={cycles[0]?.$body} onChange={setCycle} />
    </Section>
  );
}
