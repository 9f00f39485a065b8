import { Checkbox, List } from "@mantine/core";
import { useTranslations } from "next-intl";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";

export interface LostSetting {
  process: string;
  step: string;
  name: string;
  setting: string;
}

interface LostProps {
  lost: LostSetting[];
  discards: boolean;
  onChange(discards: boolean): void;
}

/** What an upload would undo, step by step, and the choice to go on all the same. */
export function LostSettings({ lost, discards, onChange }: LostProps) {
  const t = useTranslations("upload.lost");
  const words = useWords();
  const keyOf = ({ process, step }: LostSetting) => `${process} ${step}`;
  const steps = new Map(lost.map((each) => [keyOf(each), each.name]));
  const settingsAt = (key: string) =>
    lost.filter((each) => keyOf(each) === key).map(({ setting }) => t("setting", { setting }));
  return (
    <>
      <Notice tone="amber">
        {t("title")}
        <List size="sm" my={6}>
          {[...steps].map(([key, step]) => (
            <List.Item key={key}>{t("step", { step, settings: words.list([...new Set(settingsAt(key))]) })}</List.Item>
          ))}
        </List>
        {t("remedy")}
      </Notice>
      <Checkbox label={t("discard")} checked={discards} onChange={(event) => onChange(event.target.checked)} />
    </>
  );
}
