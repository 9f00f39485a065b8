import { Checkbox, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type StepAction, stepActions } from "@/engine/model/step-settings.ts";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import type { SectionProps } from "./step-draft.ts";
import classes from "./steps.module.css";

export function Actions({ form: { offeredByDefault }, draft }: SectionProps) {
  const t = useTranslations("step.actions");
  const { actions } = draft.settings;
  const isOffered = (action: StepAction) => actions[action] ?? offeredByDefault.includes(action);
  const offer = (action: StepAction, offered: boolean) => {
    const { [action]: _, ...others } = actions;
    draft.set({ actions: offered === offeredByDefault.includes(action) ? others : { ...others, [action]: offered } });
  };
  return (
    <Card title={t("title")}>
      <Stack>
        <div className={classes.actions}>
          {stepActions.map((action) => (
            <Checkbox
              key={action}
              label={t(`names.${action}`)}
              description={t(`help.${action}`)}
              checked={isOffered(action)}
              onChange={(event) => offer(action, event.target.checked)}
            />
          ))}
        </div>
        {isOffered("add-parallel") && !offeredByDefault.includes("add-parallel") && (
          <Notice tone="amber">{t("friendlySeat")}</Notice>
        )}
      </Stack>
    </Card>
  );
}
