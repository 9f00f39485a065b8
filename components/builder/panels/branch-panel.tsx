import { Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type Branch, type Card, defaultBranchOf } from "@/authoring/cards/design.ts";
import { withBranch } from "@/authoring/cards/edits.ts";
import type { Subject } from "@/authoring/cards/subjects.ts";
import { OneOf } from "../../steps/inputs.tsx";
import { useFlow } from "../flow/use-flow.ts";
import { ConditionEditor } from "./condition-editor.tsx";

export function BranchPanel({ card, branch, known }: { card: Card; branch: Branch; known: Subject[] }) {
  const t = useTranslations("builder.panel");
  const { design, change } = useFlow();
  const set = (changes: Partial<Branch>) => change(withBranch(design, { ...branch, ...changes }));
  const isDefault = branch === defaultBranchOf(card);
  const isOutcome = card.kind === "handling";
  return (
    <>
      {card.kind === "condition" && !isDefault && (
        <ConditionEditor rule={branch.rule} known={known} onChange={(rule) => set({ rule })} />
      )}
      <TextInput
        label={t(isOutcome ? "name" : "branchName")}
        maxLength={200}
        error={isOutcome && !branch.name.trim()}
        value={branch.name}
        onChange={(event) => set({ name: event.target.value })}
      />
      {isDefault || card.kind === "parallel" ? (
        <Text c="dimmed">{t(card.kind === "parallel" ? "parallel" : isOutcome ? "firstOutcome" : "default")}</Text>
      ) : (
        <OneOf
          label={t("afterwards.label")}
          values={["on", "rejected", "approved", "completed"]}
          labelOf={(value) => t(`afterwards.${value}`)}
          value={branch.ends ?? "on"}
          onChange={(value) => set({ ends: value === "on" ? undefined : value })}
        />
      )}
    </>
  );
}
