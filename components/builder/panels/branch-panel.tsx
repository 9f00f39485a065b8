import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useRef } from "react";
import { type Branch, branchesOf, type Card, type Condition, defaultBranchOf } from "@/authoring/cards/design.ts";
import { reordered, withBranch, withCard } from "@/authoring/cards/edits.ts";
import { asShown, type Subject } from "@/authoring/cards/subjects.ts";
import { withTierPlaced } from "@/authoring/cards/tiers.ts";
import { Notice } from "../../common/notice.tsx";
import { Demands } from "../../design/demands.tsx";
import { OneOf } from "../../steps/inputs.tsx";
import { useFlow } from "../flow/use-flow.ts";
import { ConditionEditor, choosable } from "./condition-editor.tsx";

export function BranchPanel({ card, branch, known }: { card: Card; branch: Branch; known: Subject[] }) {
  const t = useTranslations("builder.panel");
  const priority = useTranslations("designer.branch")("priority");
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
        <>
          {!choosable(known).length && <Notice tone="amber">{t("rule.noFields")}</Notice>}
          <ConditionEditor rule={branch.rule} known={asShown(known, design)} onChange={(rule) => setRule(card, rule)} />
          <Demands elementId={card.id} />
          {card.branches.length > 2 && (
            <NativeSelect
              label={priority}
              description={t("rule.help")}
              styles={{ wrapper: { width: 96 } }}
              data={card.branches.slice(0, -1).map((_, at) => ({ value: String(at), label: String(at + 1) }))}
              value={index}
              onChange={({ target }) =>
                change(withCard(design, { ...card, branches: reordered(card.branches, index, Number(target.value)) }))
              }
            />
          )}
        </>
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
