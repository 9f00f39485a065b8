import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { OneOf } from "./inputs.tsx";
import type { SectionProps } from "./step-draft.ts";

export function ApproverRules({ form, draft }: SectionProps) {
  const t = useTranslations("step");
  const { whenNobody, whenRequester, whenRepeated } = draft.settings;
  return (
    <Card title={t("approvers")}>
      <Stack>
        <OneOf
          label={t("whenNobody.label")}
          values={["wait", "ask", "skip"]}
          labelOf={(value) => t(`whenNobody.${value}`)}
          value={whenNobody.kind}
          onChange={(kind) => draft.set({ whenNobody: kind === "ask" ? { kind, person: "" } : { kind } })}
        />
        {whenNobody.kind === "ask" && (
          <DirectoryPicker
            single
            aria-label={t("whenNobody.person")}
            error={draft.isInvalid("whenNobody") && t("chooseSomeone")}
            {...draft.picking([whenNobody.person], ([person = ""]) =>
              draft.set({ whenNobody: { kind: "ask", person } }),
            )}
          />
        )}
        {whenNobody.kind === "skip" && <Notice tone="amber">{t("whenNobody.skipNote")}</Notice>}
        {form.step.isApproval && (
          <>
            <OneOf
              label={t("whenRequester.label")}
              values={["process", "recuse", "manager"]}
              labelOf={(value) => t(`whenRequester.${value}`)}
              value={whenRequester}
              onChange={(value) => draft.set({ whenRequester: value })}
            />
            <OneOf
              label={t("whenRepeated.label")}
              values={["ask", "approve"]}
              labelOf={(value) => t(`whenRepeated.${value}`)}
              value={whenRepeated}
              onChange={(value) => draft.set({ whenRepeated: value })}
            />
          </>
        )}
      </Stack>
    </Card>
  );
}
