import { Button, Group, Loader, Stack, Text } from "@mantine/core";
import { IconArrowBackUp, IconRefresh } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Move, TrialSetup } from "@/server/requests/trial/trial.ts";
import type { TrialView } from "@/server/requests/trial/view.ts";
import { CardsDrawing } from "../../builder/flow/cards-drawing.tsx";
import { Diagram } from "../../common/diagram.tsx";
import { FailureNotice } from "../../common/failure.tsx";
import { Findings } from "../../common/findings.tsx";
import { Notice } from "../../common/notice.tsx";
import { Card } from "../../common/page.tsx";
import { Person } from "../../common/person.tsx";
import { StatusTag } from "../../common/tag.tsx";
import { useAction } from "../../common/use-action.ts";
import { RequestValues } from "../../request/request-values.tsx";
import { Values } from "../../request/values.tsx";
import { Remedy } from "../remedy.tsx";
import { useDesign } from "../use-design.ts";
import { Story } from "./story.tsx";
import { type Sample, TrialStart } from "./trial-start.tsx";
import { TrialStep } from "./trial-step.tsx";
import { TrialWait } from "./trial-wait.tsx";

interface TrialProps {
  sample?: Sample;
  onSample(sample: Sample): void;
  onClose(): void;
}

const isError = ({ severity }: Finding) => severity === "error";

/** Of two marks on one card, the later counts. */
const notesOn = (path: TrialView["path"]) =>
  Object.fromEntries(
    (["passed", "active", "rejected"] as const).flatMap((mark) => path[mark].map((id) => [id, { mark }])),
  );

export function Trial({ sample, onSample, onClose }: TrialProps) {
  const t = useTranslations();
  const { draft, findings } = useDesign();
  const { id: draftId, tenant } = draft;
  const { run, isBusy, failure, setFailure } = useAction();
  const [setup, setSetup] = useState<TrialSetup>();
  const [walked, setWalked] = useState<{ moves: Move[]; view: TrialView }>();
  /** The step or wait whose move was refused, and which shows why. */
  const [tried, setTried] = useState<string>();
  const next = useRef<HTMLDivElement>(null);
  const prepare = useEffectEvent(() => run(() => perform("prepareTrial", draftId), setSetup));
  useEffect(() => void prepare(), []);
  // The button that was pressed is gone with its task.
  useEffect(() => void (walked && next.current?.focus()), [walked]);

  if (!setup && failure?.code === "invalid-model")
    return (
      <Stack gap="sm">
        <Text>{t("design.cannotPublish")}</Text>
        <Findings
          inDraft
          // The draft's own are in a designer's words.
          findings={(findings.some(isError) ? findings : (failure.details.findings as Finding[])).filter(isError)}
          remedyOf={(finding) => <Remedy finding={finding} leads onChosen={onClose} />}
        />
      </Stack>
    );
  if (!setup)
    return failure ? <FailureNotice failure={failure} /> : <Loader role="img" aria-label={t("design.opening")} />;

  const walk = ({ requester, variables, answers }: Sample, moves: Move[], at?: string) => {
    setTried(at);
    void run(
      () => perform("tryDraft", { draftId, requester: requester.id, variables, answers, moves }),
      (view) => setWalked({ moves, view }),
    );
  };
  if (!walked || !sample) {
    const start = (entered: Sample) => {
      onSample(entered);
      walk(entered, []);
    };
    return (
      <TrialStart
        setup={setup}
        sample={sample}
        tenant={tenant}
        isBusy={isBusy}
        failure={failure}
        onMended={() => setFailure(undefined)}
        onStart={start}
        onLeave={(entered) => isBusy || onSample(entered)}
      />
    );
  }

  const { moves, view } = walked;
  const restart = () => {
    setFailure(undefined);
    setWalked(undefined);
  };
  const at = (id: string) => ({
    tenant,
    failure: tried === id ? failure : undefined,
    onMove: (move: Move) => walk(sample, [...moves, move], id),
    onMended: () => setFailure(undefined),
  });
  const isStuck = view.status === "running" && !view.steps.length && !view.waits.length;
  return (
    <Stack gap="sm">
      <Group gap="xs" justify="space-between">
        <Group gap={8} role="status">
          <Person person={sample.requester} />
          <StatusTag status={view.status} />
        </Group>
        <Group gap="xs">
          <Button
            variant="default"
            size="xs"
            leftSection={<IconArrowBackUp size={14} />}
            disabled={!moves.length}
            onClick={() => walk(sample, moves.slice(0, -1))}
          >
            {t("trial.back")}
          </Button>
          <Button variant="default" size="xs" leftSection={<IconRefresh size={14} />} onClick={restart}>
            {t("trial.restart")}
          </Button>
        </Group>
      </Group>
      {!tried && <FailureNotice failure={failure} />}
      <Story story={view.story} />
      <Stack gap="sm" ref={next} tabIndex={-1} style={{ outline: 0 }}>
        {view.steps.map((step) => (
          <TrialStep key={`${step.id} ${moves.length}`} step={step} {...at(step.id)} />
        ))}
        {view.waits.map((wait) => (
          <TrialWait key={`${wait.id} ${moves.length}`} wait={wait} {...at(wait.id)} />
        ))}
        {isStuck && <Notice tone="red">{t("trial.stuck")}</Notice>}
        {view.status !== "running" && (
          <Notice tone={view.status === "rejected" ? "red" : "green"}>
            {t("trial.ended", { status: t(`statuses.${view.status}`) })}
          </Notice>
        )}
      </Stack>
      {setup.diagram && (
        <Card title={t("trial.path")}>
          {setup.cards ? (
            <CardsDrawing drawing={setup.cards} notes={notesOn(view.path)} label={t("trial.path")} />
          ) : (
            <Diagram diagram={setup.diagram} path={view.path} />
          )}
        </Card>
      )}
      {view.values.length > 0 && (
        <Card title={t("trial.values")}>
          <Values fields={view.values} />
        </Card>
      )}
      <RequestValues fields={[]} called={[]} unshown={0} internal={view.internal} Section={Card} />
    </Stack>
  );
}
