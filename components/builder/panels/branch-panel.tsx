import { Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useRef } from "react";
import { type Branch, branchesOf, type Card, type Condition, defaultBranchOf } from "@/authoring/cards/design.ts";
import { withBranch, withCard } from "@/authoring/cards/edits.ts";
import type { Subject } from "@/authoring/cards/subjects.ts";
import { withTierPlaced } from "@/authoring/cards/tiers.ts";
import { OneOf } from "../../steps/inputs.tsx";
import { useFlow } from "../flow/use-flow.ts";
import { ConditionEditor } from "./condition-editor.tsx";

export function BranchPanel({ card, branch, known }: { card: Card; branch: Branch; known: Subject[] }) {
  const t = useTranslations("builder.panel");
  const { design, change } = useFlow();
  const set = (changes: Partial<Branch>) => change(withBranch(design, { ...branch, ...changes }));
  // Where the designer left the branch, and where its condition has put it since.
  const index = branchesOf(card).findIndex(({ id }) => id === branch.id);
  const place = useRef({ home: index, put: index });
  const setRule = (condition: Condition, rule: Branch["rule"]) => {
    const home = index === place.current.put ? place.current.home : index;
    const placed = withTierPlaced(condition, { ...branch, rule }, home);
    place.current = { home, put: placed.branches.findIndex(({ id }) => id === branch.id) };
    change(withCard(design, placed));
  };
  const isDefault = branch === defaultBranchOf(card);
  const isOutcome = card.kind === "handling";
  return (
    <>
      {card.kind === "condition" && !isDefault && (
        <ConditionEditor rule={branch.rule} known={known} onChange={(rule) => setRule(card, rule)} />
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
