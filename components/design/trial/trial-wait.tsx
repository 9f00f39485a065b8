import { Button, Group, Stack, Text } from "@mantine/core";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import type { TrialView } from "@/server/requests/trial/view.ts";
import { FailureNotice } from "../../common/failure.tsx";
import { Card } from "../../common/page.tsx";
import { PairList } from "../../logic-flows/row-list.tsx";
import { sampleValues } from "./sample-values.ts";
import type { MoveProps } from "./trial-step.tsx";

/** Something other than a person that the request waits for. */
export function TrialWait({ wait, failure, onMove }: MoveProps & { wait: TrialView["waits"][number] }) {
  const t = useTranslations("trial");
  const locale = useLocale();
  const format = useFormatter();
  const { id, kind, name, dueInMs, sets, errors } = wait;
  const [rows, setRows] = useState(sets.map((variable) => ({ name: variable, value: "" })));
  const move = (error?: string) => onMove({ wait: id, variables: sampleValues(rows, locale), error });

  if (dueInMs !== undefined)
    return (
      <Card>
        <Group justify="space-between" gap="xs">
          <Text flex="1 1 12.5rem">
            {t("due", { kind, name: name ?? "none", when: format.relativeTime(dueInMs, 0) })}
          </Text>
          <Button size="xs" variant="default" onClick={() => move()}>
            {t("skip")}
          </Button>
        </Group>
        <FailureNotice failure={failure} />
      </Card>
    );
  const isWork = kind === "external-task";
  return (
    <Card title={name}>
      <Stack gap="sm">
        <Text c="dimmed" mt={-8}>
          {t(isWork ? "work" : kind === "condition" ? "condition" : "event")}
        </Text>
        <PairList
          label={t("sets")}
          description={t("sampleHelp")}
          named={t("variable")}
          add={t("addVariable")}
          path=""
          errorAt={() => undefined}
          rows={rows}
          onChange={setRows}
        />
        <FailureNotice failure={failure} />
        <Group gap={6}>
          <Button size="xs" onClick={() => move()}>
            {t(isWork ? "succeeds" : "happens")}
          </Button>
          {errors.map((code) => (
            <Button key={code} size="xs" variant="default" onClick={() => move(code)}>
              {t("fails", { code })}
            </Button>
          ))}
        </Group>
      </Stack>
    </Card>
  );
}
