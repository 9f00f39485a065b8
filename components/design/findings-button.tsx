import { Button, Popover, Text } from "@mantine/core";
import { IconAlertCircle, IconCircleCheck } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Findings } from "../common/findings.tsx";
import classes from "./design.module.css";
import { useDesign } from "./use-design.ts";

export function FindingsButton() {
  const t = useTranslations("design");
  const { findings, state } = useDesign();
  if (!state.check) return null;
  const tone = findings.some(({ severity }) => severity === "error") ? "red" : findings.length ? "amber" : "green";
  const Icon = findings.length ? IconAlertCircle : IconCircleCheck;
  return (
    <Popover width={440} position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="default"
          size="xs"
          px={8}
          data-tone={tone}
          c="var(--tone)"
          aria-label={t("findings", { count: findings.length })}
        >
          <Icon size={16} />
          {findings.length > 0 && <span style={{ marginLeft: 4 }}>{findings.length}</span>}
        </Button>
      </Popover.Target>
      <Popover.Dropdown className={classes.findings}>
        {findings.length ? <Findings findings={findings} inDraft /> : <Text>{t("noFindings")}</Text>}
      </Popover.Dropdown>
    </Popover>
  );
}
