import { Group, Text, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { useEffect, useId, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Json } from "@/engine/base/json.ts";
import type { RouteStep } from "@/server/processes/route-preview.ts";
import { Person } from "../common/person.tsx";
import { Tag } from "../common/tag.tsx";
import { useRuleSentence } from "../policy/use-sentences.ts";
import classes from "./route-preview.module.css";

const mostNamed = 12;

type Found = { question: string } & ({ steps: RouteStep[] } | { missing: "incomplete" | "unknown" });

/** Whom the request would ask, worked out again as the form is filled in. */
export function RoutePreview({ processId, values }: { processId: string; values: Record<string, Json> }) {
  const t = useTranslations("route");
  const id = useId();
  // As text, so that equal values are no change.
  const typed = JSON.stringify(values);
  const [question] = useDebouncedValue(typed, 400);
  const [found, setFound] = useState<Found>();

  useEffect(() => {
    let isCurrent = true;
    perform("routeAhead", { processId, variables: JSON.parse(question) }).then(
      (answer) => {
        const missing = answer.refused?.code === "invalid-form" ? "incomplete" : "unknown";
        if (isCurrent) setFound(answer.refused ? { question, missing } : { question, steps: answer.value });
      },
      () => isCurrent && setFound({ question, missing: "unknown" }),
    );
    return () => {
      isCurrent = false;
    };
  }, [processId, question]);

  const steps = found && "steps" in found ? found.steps : [];
  const note = !found ? "loading" : "missing" in found ? found.missing : steps.length ? "note" : "empty";
  return (
    <section aria-labelledby={id}>
      <Title order={2} id={id} mb={8}>
        {t("title")}
      </Title>
      {steps.length > 0 && (
        <ol className={classes.route} aria-busy={found?.question !== typed}>
          {steps.map((step) => (
            <Step key={step.id} step={step} />
          ))}
        </ol>
      )}
      <Text c="dimmed" fz={13}>
        {t(note)}
      </Text>
    </section>
  );
}

function Step({ step: { name, rule, sequential, people, offeredTo, isSkipped } }: { step: RouteStep }) {
  const t = useTranslations();
  const sentenceOf = useRuleSentence();
  const named = [...new Map(people?.flatMap((person) => (person ? [[person.id, person] as const] : []))).values()];
  const offered =
    offeredTo && [...offeredTo.groups, ...offeredTo.people].map((each) => each.name).join(t("common.comma"));
  const needsOwner = !isSkipped && people?.some((person) => !person?.known);
  return (
    <li>
      <Group gap="0 8px" align="baseline">
        <Text fw={500}>{name}</Text>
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
        {!people && !offered && <Text c="dimmed">{t("route.later")}</Text>}
        {isSkipped && <Tag tone="grey">{t("route.skipped")}</Tag>}
        {needsOwner && <Tag tone="amber">{t("route.needsOwner")}</Tag>}
      </Group>
    </li>
  );
}
