import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import type { Tried } from "@/server/logic-flows/run.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Card } from "../common/page.tsx";
import { StatusTag } from "../common/tag.tsx";
import { useUnsaved } from "../common/unsaved.tsx";
import { useAction } from "../common/use-action.ts";
import { ComponentRunList, ValueList } from "./component-run-list.tsx";
import { useRunInputs } from "./run-inputs.tsx";
import { isAbout } from "./variables-input.tsx";

export function RunCard({ flow: { key, tenant, fields, asksPeople } }: { flow: LogicFlowOverview }) {
  const t = useTranslations("flows.page");
  const action = useAction();
  const { run, isBusy, failure } = action;
  const { entered, inputs } = useRunInputs(fields, tenant, action);
  const [tried, setTried] = useState<Tried>();
  const typed = JSON.stringify(entered);
  const [lastRun, setLastRun] = useState(typed);
  useUnsaved(typed !== lastRun);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    setTried(undefined);
    void run(
      () => perform("runLogicFlowByHand", { process: key, tenant, ...entered }),
      (answer) => {
        setTried(answer);
        if (!("refused" in answer)) setLastRun(typed);
      },
    );
  };
  return (
    <Card title={t("runNow")}>
      <form onSubmit={submit}>
        <Stack gap="sm">
          {inputs}
          <Group gap="sm">
            <Button type="submit" loading={isBusy} leftSection={<IconPlayerPlay size={16} />}>
              {t("start")}
            </Button>
            <Text c="dimmed" fz={13} flex="1 1 12.5rem">
              {t(asksPeople ? "isRealRequest" : "isReal")}
            </Text>
          </Group>
        </Stack>
      </form>
      <Stack gap="sm" mt={tried || failure ? "md" : 0} aria-live="polite">
        <FailureNotice failure={isAbout("variables", failure) ? undefined : failure} />
        {tried && <Outcome tried={tried} />}
      </Stack>
    </Card>
  );
}

function Outcome({ tried }: { tried: Tried }) {
  const t = useTranslations("flows.page");
  if ("refused" in tried) {
    return (
      <>
        <FailureNotice failure={tried.refused} />
        <ComponentRunList runs={tried.components} />
      </>
    );
  }
  const { id, status, outputs } = tried;
  return (
    <>
      <Group gap="sm">
        <StatusTag status={status} />
        <Anchor component={Link} href={`/requests/${id}/components`} prefetch={false}>
          {t("showComponents")}
        </Anchor>
      </Group>
      {outputs?.length ? (
        <ValueList label={t("outputs")} values={outputs} />
      ) : (
        <Text c="dimmed">{t(outputs ? "noOutputs" : "stillRunning")}</Text>
      )}
    </>
  );
}
