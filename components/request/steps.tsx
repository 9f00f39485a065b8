import { Button, Text } from "@mantine/core";
import { IconArrowBackUp, IconCheck, IconMinus, IconSitemap, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { StepLine } from "@/server/requests/views/steps.ts";
import { Diagram } from "../common/diagram.tsx";
import { Card } from "../common/page.tsx";
import { useNameOf } from "../common/person.tsx";
import { Tag, type Tone } from "../common/tag.tsx";
import { useWords } from "../common/use-words.ts";
import { useAskedText } from "../policy/use-sentences.ts";
import { isAwaited, useWaitText } from "./status.tsx";
import classes from "./steps.module.css";

const looks = {
  submitted: ["green", IconCheck],
  accepted: ["green", IconCheck],
  completed: ["green", IconCheck],
  rejected: ["red", IconX],
  unfinished: ["grey", IconMinus],
  returned: ["amber", IconArrowBackUp],
  now: ["blue"],
  "held-up": ["red"],
  "on-hold": ["grey"],
  ahead: ["grey"],
  possible: ["grey"],
} satisfies Record<string, [Tone, typeof IconCheck?]>;

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** What is done, where the request is now and what is to come, each with its people. The BPMN opens below. */
export function Steps({ request }: { request: RequestDetail }) {
  const t = useTranslations();
  const [showsDiagram, setShowsDiagram] = useState(false);
  const words = useWords();
  const nameOf = useNameOf();
  const askedText = useAskedText();
  const waitText = useWaitText();
  const { steps, ahead, waits, requester, lastReturn, suspended, diagram } = request;
  const now = suspended ? "on-hold" : "now";

  const whoAt = ({ state, people, isOffered, hasMorePeople, isAutomatic }: StepLine) => {
    if (isAutomatic) return t("timeline.automatic");
    const names = people.map(nameOf);
    if (hasMorePeople) return t("progress.andOthers", { people: names.join(t("common.comma")) });
    return words.list(names, isOffered ? "disjunction" : "conjunction") || (state === "now" && t("tally.vacant"));
  };
  const lineOf = (step: StepLine) => (
    <Line key={step.id} name={step.name} state={step.state === "now" ? now : step.state}>
      {whoAt(step)}
    </Line>
  );
  const toggle = diagram && (
    <Button
      size="compact-sm"
      variant="subtle"
      leftSection={<IconSitemap size={15} />}
      aria-expanded={showsDiagram}
      onClick={() => setShowsDiagram(!showsDiagram)}
    >
      {t("diagram.title")}
    </Button>
  );
  return (
    <Card title={t("progress.title")} aside={toggle}>
      <ol className={classes.steps}>
        {requester && (
          <Line name={t("progress.request")} state="submitted">
            {nameOf(requester)}
          </Line>
        )}
        {steps.filter(({ state }) => state !== "now").map(lineOf)}
        {lastReturn?.step && (
          <Line name={lastReturn.step} state="returned">
            {lastReturn.actor && nameOf(lastReturn.actor)}
          </Line>
        )}
        {steps.filter(({ state }) => state === "now").map(lineOf)}
        {waits.filter(isAwaited).map((wait) => (
          <Line
            key={`${wait.elementId} ${wait.kind} ${wait.failed}`}
            name={wait.step}
            state={wait.failed ? "held-up" : now}
          >
            {waitText(wait)}
          </Line>
        ))}
        {ahead.map(({ id, name, asked, isCertain }) => (
          <Line key={id} name={name} state={isCertain ? "ahead" : "possible"}>
            {askedText(asked)}
          </Line>
        ))}
      </ol>
      {showsDiagram && diagram && (
        <div ref={reveal} className={classes.diagram}>
          <Diagram diagram={diagram} path={request.path} />
        </div>
      )}
    </Card>
  );
}

function Line({ name, state, children }: { name?: string; state: keyof typeof looks; children: ReactNode }) {
  const t = useTranslations("progress.states");
  const [tone, Icon]: [Tone, typeof IconCheck?] = looks[state];
  const isCurrent = !Icon && state !== "ahead" && state !== "possible";
  return (
    <li className={classes.step} aria-current={isCurrent ? "step" : undefined}>
      <span className={classes.mark} data-tone={tone} data-state={state}>
        {Icon && <Icon size={13} stroke={2.5} />}
      </span>
      <div className={classes.text}>
        <span className={classes.name}>{name}</span>
        <Text component="span" c="dimmed" fz={13} suppressHydrationWarning>
          {children}
        </Text>
      </div>
      <Tag tone={tone}>{t(state)}</Tag>
    </li>
  );
}
