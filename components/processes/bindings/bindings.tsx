import { Button, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { useEngineText } from "@/components/common/use-engine-text.ts";
import type { Messages } from "@/messages/index.ts";
import type { HostCodeView } from "@/server/processes/host-code.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { FailureNotice } from "../../common/failure.tsx";
import { Notice } from "../../common/notice.tsx";
import { Card } from "../../common/page.tsx";
import { confirmDone, useAction } from "../../common/use-action.ts";
import { BindingRow } from "./binding-row.tsx";
import classes from "./bindings.module.css";
import { isBlank, useBindingsDraft } from "./use-bindings-draft.ts";

export function Bindings({ process }: { process: ProcessOverview }) {
  const t = useTranslations("bindings");
  const cancel = useTranslations("common")("cancel");
  const { run, isBusy, failure, setFailure } = useAction();
  const draft = useBindingsDraft(process);
  const [showsBlanks, setShowsBlanks] = useState(false);
  const { hostCode } = process;
  const { changed, bindingOf } = draft;
  const code = hostCode.filter(({ isOptional }) => !isOptional);
  const idle = code.filter(
    (each) => !each.isBound && !bindingOf(each) && each.kinds.includes("nothing") && !each.countsVotes,
  );
  const engineText = useEngineText();
  const skipped = changed.filter((each) => bindingOf(each)?.kind === "nothing");
  const refused = failure?.code === "invalid-binding" ? (failure.details as Record<string, string>) : undefined;

  const errorOf = (each: HostCodeView) => {
    if (showsBlanks && isBlank(bindingOf(each))) return t("incomplete");
    if (refused?.name !== each.name) return undefined;
    const key = `problems.${refused.problem as keyof Messages["bindings"]["problems"]}` as const;
    return t(t.has(key) ? key : "problems.other", {
      ...refused,
      reason: engineText(refused.reason ?? "").text,
      braces: "${…}",
    });
  };
  const discard = () => {
    draft.reset();
    setFailure(undefined);
  };
  const publish = () => {
    const hasBlanks = changed.some((each) => isBlank(bindingOf(each)));
    setShowsBlanks(hasBlanks);
    if (hasBlanks) return;
    const bindings = Object.fromEntries(changed.map((each) => [each.name, bindingOf(each)]));
    void run(
      () => perform("saveBindings", { processId: process.id, version: draft.version, bindings }),
      ({ version }) => {
        confirmDone(t("published", { version }));
        draft.reset();
      },
    );
  };
  const section = (help: "code" | "holders", rows: HostCodeView[]) =>
    rows.length > 0 && (
      <div>
        <Text c="dimmed" fz={13}>
          {t(help)}
        </Text>
        <ul className={classes.rows}>
          {rows.map((each) => (
            <BindingRow
              key={each.name}
              process={process}
              code={each}
              binding={bindingOf(each)}
              isChanged={draft.isChanged(each)}
              error={errorOf(each)}
              onChange={(binding) => {
                draft.choose([each], binding);
                if (refused?.name === each.name) setFailure(undefined);
              }}
            />
          ))}
        </ul>
      </div>
    );

  return (
    <Card title={t("title")}>
      <Stack gap="sm">
        {section("code", code)}
        {idle.length > 1 && (
          <Button variant="default" size="xs" w="fit-content" onClick={() => draft.choose(idle, { kind: "nothing" })}>
            {t(idle.length === code.length ? "allNothing" : "restNothing", { count: idle.length })}
          </Button>
        )}
        {section(
          "holders",
          hostCode.filter(({ isOptional }) => isOptional),
        )}
        {skipped.length > 0 && <Notice tone="amber">{t("skipped", { count: skipped.length })}</Notice>}
        <FailureNotice failure={refused ? undefined : failure} />
        {changed.length > 0 && (
          <Group gap="sm">
            <Button onClick={publish} loading={isBusy}>
              {t("publish", { version: draft.version + 1 })}
            </Button>
            <Button variant="default" onClick={discard}>
              {cancel}
            </Button>
            <Text c="dimmed" fz={13}>
              {t("publishHelp")}
            </Text>
          </Group>
        )}
      </Stack>
    </Card>
  );
}
