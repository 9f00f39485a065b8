import { Button, Group, Popover, Text, UnstyledButton } from "@mantine/core";
import { IconAlertCircle, IconCircleCheck } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Finding } from "@/engine/model/finding.ts";
import { useFindingText } from "../common/findings.tsx";
import { Tag } from "../common/tag.tsx";
import classes from "./design.module.css";
import { Remedy, useShowFinding } from "./remedy.tsx";
import { useDesign } from "./use-design.ts";

export function FindingsButton() {
  const t = useTranslations("design");
  const { findings, state } = useDesign();
  const [isOpen, setOpen] = useState(false);
  if (!state.check) return null;
  const tone = findings.some(({ severity }) => severity === "error") ? "red" : findings.length ? "amber" : "green";
  const Icon = findings.length ? IconAlertCircle : IconCircleCheck;
  return (
    <Popover opened={isOpen} onChange={setOpen} width={440} position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="default"
          size="xs"
          px={8}
          data-tone={tone}
          c="var(--tone)"
          aria-label={t("findings", { count: findings.length })}
          onClick={() => setOpen(!isOpen)}
        >
          <Icon size={16} />
          {findings.length > 0 && <span style={{ marginLeft: 4 }}>{findings.length}</span>}
        </Button>
      </Popover.Target>
      <Popover.Dropdown className={classes.findings} p={6}>
        {findings.length ? (
          <FindingList findings={findings} onChosen={() => setOpen(false)} />
        ) : (
          <Text p={8}>{t("noFindings")}</Text>
        )}
      </Popover.Dropdown>
    </Popover>
  );
}

function FindingList({ findings, onChosen }: { findings: Finding[]; onChosen(): void }) {
  const show = useShowFinding();
  const t = useTranslations("design");
  const textOf = useFindingText();
  const unique = [...new Map(findings.map((finding) => [finding.message, finding])).values()];
  return unique
    .toSorted((a, b) => a.severity.localeCompare(b.severity))
    .map((finding) => (
      <div key={finding.message}>
        <UnstyledButton
          display="block"
          w="100%"
          className={classes.finding}
          onClick={() => {
            onChosen();
            show(finding);
          }}
        >
          <Group component="span" gap={8} wrap="nowrap" mb={2}>
            <Tag tone={finding.severity === "error" ? "red" : "amber"}>{t(finding.severity)}</Tag>
            <Text span fw={500} truncate>
              {finding.elementName}
            </Text>
          </Group>
          <Text span fz={13}>
            {textOf(finding)}
          </Text>
        </UnstyledButton>
        <Remedy finding={finding} onChosen={onChosen} mx={8} mb={8} />
      </div>
    ));
}
