import { Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useFormatter, useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import { Day } from "@/engine/base/day.ts";
import type { Json } from "@/engine/base/json.ts";
import type { RouteStep } from "@/server/processes/route-preview.ts";
import { Card } from "../common/page.tsx";
import { Person } from "../common/person.tsx";
import { Tag } from "../common/tag.tsx";
import { useRuleSentence } from "../policy/use-sentences.ts";
import classes from "./route-preview.module.css";

const mostNamed = 12;

type Found = { question: string; steps?: RouteStep[] };

interface RouteProps {
  values: Record<string, Json>;
  isComplete: boolean;
  ask(variables: Record<string, Json>): Promise<Answer<RouteStep[]>>;
}

/** Whom the request would ask, worked out again as the form is filled in. */
export function RoutePreview({ values, isComplete, ask }: RouteProps) {
  const t = useTranslations("route");
  // As text, so that equal values are no change.
  const typed = JSON.stringify(values);
  const [question] = useDebouncedValue(typed, 400);
  const [found, setFound] = useState<Found>();
  const load = useEffectEvent(ask);

  useEffect(() => {
    let isCurrent = true;
    load(JSON.parse(question)).then(
      (answer) => isCurrent && setFound({ question, steps: answer.refused ? undefined : answer.value }),
      () => isCurrent && setFound({ question }),
    );
    return () => {
      isCurrent = false;
    };
  }, [question]);

  const steps = found?.steps ?? [];
  const note = () => {
    if (!found) return "loading";
    if (!isComplete) return "incomplete";
    if (!found.steps) return "unknown";
    return steps.length ? "note" : "empty";
  };
  return (
    <Card title={t("title")}>
      {steps.length > 0 && (
        <ol className={classes.route} aria-busy={found?.question !== typed}>
          {steps.map((step) => (
            <Step key={step.id} step={step} />
          ))}
        </ol>
      )}
      <Text c="dimmed" fz={13}>
        {t(note())}
      </Text>
    </Card>
  );
}

function Step({ step }: { step: RouteStep }) {
  const { name, rule, sequential, people, offeredTo, isSkipped, isCertain, isCall, away } = step;
  const format = useFormatter();
  const t = useTranslations();
  const sentenceOf = useRuleSentence();
  const named = [...new Map(people?.flatMap((person) => (person ? [[person.id, person] as const] : []))).values()];
  const offered =
    offeredTo && [...offeredTo.groups, ...offeredTo.people].map((each) => each.name).join(t("common.comma"));
  const needsOwner = !isSkipped && people?.some((person) => !person?.known);
  return (
    <li data-uncertain={!isCertain || undefined}>
      <Group gap="0 8px" align="baseline">
        <Text fw={500}>{name}</Text>
        {!isCertain && <Tag tone="grey">{t("route.possible")}</Tag>}
        <Text c="dimmed" fz={13}>
          {rule && (people?.length ?? 0) > 1 && sentenceOf(rule, sequential)}
        </Text>
      </Group>
      <Group gap="4px 14px" mt={2}>
        {named.slice(0, mostNamed).map((person) => (
          <Person key={person.id} person={person} />
        ))}
        {named.length > mostNamed && (
          <Text c="dimmed">{t("common.andMorePeople", { count: named.length - mostNamed })}</Text>
        )}
        {offered && <Text>{t("route.offered", { names: offered })}</Text>}
        {!people && !offered && <Text c="dimmed">{t(isCall ? "route.call" : "route.later")}</Text>}
        {isSkipped && <Tag tone="grey">{t("route.skipped")}</Tag>}
        {needsOwner && <Tag tone="amber">{t("route.needsOwner")}</Tag>}
      </Group>
      {away.slice(0, mostNamed).map(({ person, until, standIn }) => (
        <Text key={person.id} c="var(--amber)" fz={13} mt={2}>
          {t(standIn ? "route.stoodIn" : "route.away", {
            person: person.name,
            until: format.dateTime(new Day(until), { dateStyle: "medium", timeZone: "UTC" }),
            standIn: standIn?.name ?? "",
          })}
        </Text>
      ))}
    </li>
  );
}
