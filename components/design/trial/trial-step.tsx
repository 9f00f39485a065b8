import { Button, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { withoutUploads } from "@/engine/forms/files.ts";
import type { Move } from "@/server/requests/trial/trial.ts";
import type { TrialView } from "@/server/requests/trial/view.ts";
import common from "../../common/common.module.css";
import { FailureNotice } from "../../common/failure.tsx";
import { Card } from "../../common/page.tsx";
import { Person } from "../../common/person.tsx";
import { StateTag } from "../../common/tag.tsx";
import type { Failure } from "../../common/use-action.ts";
import { useWords } from "../../common/use-words.ts";
import { draftOf, valuesOf } from "../../forms/draft.ts";
import { Fields } from "../../forms/fields.tsx";
import { TallyBar } from "../../policy/tally-bar.tsx";
import { useRuleSentence } from "../../policy/use-sentences.ts";
import { Values } from "../../request/values.tsx";

export interface MoveProps {
  tenant: string;
  failure?: Failure;
  onMove(move: Move): void;
  onMended(): void;
}

export function TrialStep({
  step,
  tenant,
  failure,
  onMove,
  onMended,
}: MoveProps & { step: TrialView["steps"][number] }) {
  const t = useTranslations();
  const { list } = useWords();
  const sentenceOf = useRuleSentence();
  const { name, rule, round, form, tasks, queued } = step;
  const fields = withoutUploads(form.fields);
  const [draft, setDraft] = useState(() => draftOf(fields, form.values, form.people));
  const actions = step.isApproval ? (["approve", "reject"] as const) : (["complete"] as const);
  return (
    <Card title={name} aside={<StateTag state="open" />}>
      <Stack gap="sm">
        {rule && round && round.tally.seats > 1 && (
          <>
            <Text c="dimmed" mt={-8}>
              {sentenceOf(rule, step.sequential)}
            </Text>
            <TallyBar {...round} />
          </>
        )}
        <details>
          <Text component="summary" c="dimmed" fz={13} mb={4} display="list-item" style={{ cursor: "pointer" }}>
            {t("shown.seenHere", { count: step.sees.length })}
          </Text>
          <Values fields={step.sees} />
        </details>
        {fields.length > 0 && (
          <Fields
            fields={fields}
            draft={draft}
            onChange={setDraft}
            tenant={tenant}
            failure={failure}
            onMended={onMended}
          />
        )}
        <ul className={common.lines}>
          {tasks.map(({ id, assignee, heldFor, candidates }) => (
            <li key={id}>
              <Group gap="2px 8px">
                {assignee ? (
                  <Person person={assignee} />
                ) : (
                  candidates.length > 0 &&
                  t("trial.anyOf", {
                    names: list(
                      candidates.map((each) => each.name),
                      "disjunction",
                    ),
                  })
                )}
                {heldFor && <Text c="dimmed">{t("trial.for", { name: heldFor.name })}</Text>}
                {!(assignee ? assignee.known : candidates.length) && <StateTag state="needs-owner" />}
              </Group>
              <Group gap={6} wrap="nowrap" flex="none">
                {actions.map((action) => (
                  <Button
                    key={action}
                    size="xs"
                    variant={action === "reject" ? "default" : "filled"}
                    onClick={() => onMove({ task: id, action, variables: valuesOf(fields, draft) })}
                  >
                    {t(`actions.${action}`)}
                  </Button>
                ))}
              </Group>
            </li>
          ))}
        </ul>
        {queued.length > 0 && (
          <Text c="dimmed" fz={13}>
            {t("trial.queued", { names: list(queued.map((person) => person?.name ?? t("tally.vacant"))) })}
          </Text>
        )}
        <FailureNotice failure={failure} />
      </Stack>
    </Card>
  );
}
