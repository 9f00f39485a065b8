import { Anchor, Button, Group, SegmentedControl, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { CardsDrawing } from "../builder/flow/cards-drawing.tsx";
import common from "../common/common.module.css";
import { Diagram } from "../common/diagram.tsx";
import { Card } from "../common/page.tsx";
import { useAskedText, useRuleSentence } from "../policy/use-sentences.ts";

export const stepHref = (processId: string, step: string, page: "step" | "policy" = "step") =>
  `/processes/${processId}/${page}?${new URLSearchParams({ step })}`;

/** As the builder's cards where they can show the file, and otherwise as its diagram and a list. */
export function Steps({ process }: { process: ProcessOverview }) {
  const t = useTranslations();
  const { drawing, diagram, steps } = process;
  const [view, setView] = useState("cards");
  if (!drawing)
    return (
      <>
        {diagram && (
          <Card title={t("diagram.title")}>
            <Diagram diagram={diagram} />
          </Card>
        )}
        {steps.length > 0 && <StepList process={process} />}
      </>
    );
  const links = ({ id, rule }: (typeof steps)[number]) => (
    <Group gap="sm">
      {(["policy", "step"] as const).map((page) => (
        <Anchor key={page} component={Link} href={stepHref(process.id, id, page)} prefetch={false} fz={12} py={3}>
          {t(page === "step" ? "processes.stepSettings" : rule ? "processes.editPolicy" : "processes.addPolicy")}
        </Anchor>
      ))}
    </Group>
  );
  const views = [
    { value: "cards", label: t("processes.asCards") },
    { value: "diagram", label: t("diagram.title") },
  ];
  return (
    <Card
      title={t("processes.steps")}
      aside={diagram && <SegmentedControl size="xs" data={views} value={view} onChange={setView} />}
    >
      {diagram && view === "diagram" ? (
        <Diagram diagram={diagram} />
      ) : (
        <CardsDrawing
          drawing={drawing}
          notes={Object.fromEntries(steps.map((step) => [step.id, { line: links(step) }]))}
        />
      )}
    </Card>
  );
}

function StepList({ process }: { process: ProcessOverview }) {
  const t = useTranslations("processes");
  const comma = useTranslations("common")("comma");
  const sentenceOf = useRuleSentence();
  const askedText = useAskedText();
  const listed = (fields: string[]) => ({ fields: fields.join(comma) });
  const remarks = [
    process.startFields.length > 0 && t("startAsks", listed(process.startFields)),
    process.hasBranches && t("someSteps"),
  ].filter((remark) => remark !== false);
  return (
    <Card title={t("steps")}>
      {remarks.map((remark) => (
        <Text key={remark} c="dimmed" fz={13} mb="sm">
          {remark}
        </Text>
      ))}
      <ul className={common.lines}>
        {process.steps.map(({ id, name, asked, rule, sequential, isApproval, fields }) => (
          <li key={id}>
            <div>
              <Text fw={500}>{name}</Text>
              <Text c="dimmed" fz={13}>
                {[askedText(asked) || t("nobody"), rule && sentenceOf(rule, sequential)].filter(Boolean).join(" · ")}
              </Text>
              <Text c="dimmed" fz={13}>
                {[isApproval && !rule && t("approves"), fields.length && t("asks", listed(fields))]
                  .filter(Boolean)
                  .join(" · ")}
              </Text>
            </div>
            <Group gap={6} justify="flex-end" flex="none" maw="40%">
              {(["policy", "step"] as const).map((page) => (
                <Button
                  key={page}
                  component={Link}
                  href={stepHref(process.id, id, page)}
                  prefetch={false}
                  variant="default"
                  size="xs"
                >
                  {t(page === "step" ? "stepSettings" : rule ? "editPolicy" : "addPolicy")}
                </Button>
              ))}
            </Group>
          </li>
        ))}
      </ul>
    </Card>
  );
}
