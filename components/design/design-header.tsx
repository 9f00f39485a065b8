import { ActionIcon, Group, Text, Title, Tooltip } from "@mantine/core";
import { IconArrowBackUp, IconArrowForwardUp, IconChevronLeft } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import classes from "./design.module.css";
import { DraftMenu } from "./draft-menu.tsx";
import { FindingsButton } from "./findings-button.tsx";
import { PublishButton } from "./publish-dialog.tsx";
import { TrialButton } from "./trial/trial-button.tsx";
import { useDesign } from "./use-design.ts";
import { useView, views } from "./use-new-draft.ts";
import { useOrigin } from "./use-origin.ts";

export function DesignHeader() {
  const t = useTranslations("design");
  const current = useView();
  const originOf = useOrigin();
  const { draft, state, store } = useDesign();
  const saving = state.failure ? "unsaved" : state.saved === state.content ? "saved" : "saving";
  const history = [
    { label: t("undo"), Icon: IconArrowBackUp, onClick: store.undo, disabled: !state.past.length },
    { label: t("redo"), Icon: IconArrowForwardUp, onClick: store.redo, disabled: !state.future.length },
  ];
  return (
    <div className={classes.header}>
      <Group gap={6} wrap="nowrap" className={classes.identity}>
        <ActionIcon
          component={Link}
          href={draft.process ? `/processes/${draft.process.id}` : "/processes"}
          prefetch={false}
          variant="subtle"
          color="gray"
          aria-label={t("back")}
        >
          <IconChevronLeft size={20} />
        </ActionIcon>
        <div>
          <Title order={1} fz={16} lineClamp={1}>
            {(state.check?.name ?? draft.name) || t("untitled")}
          </Title>
          <Text size="xs" c="dimmed" truncate>
            {originOf(draft)} ·{" "}
            <Text span inherit role="status" c={state.failure && "var(--red)"}>
              {t(saving)}
            </Text>
          </Text>
        </div>
      </Group>
      <nav className={classes.tabs} aria-label={t("parts")}>
        {views.map((view) => (
          <Link key={view} href={`/design/${draft.id}/${view}`} aria-current={view === current ? "page" : undefined}>
            {t(`views.${view}`)}
          </Link>
        ))}
      </nav>
      <Group gap={6} wrap="nowrap" className={classes.actions}>
        {history.map(({ label, Icon, ...button }) => (
          <Tooltip key={label} label={label}>
            <ActionIcon {...button} variant="subtle" color="gray" bg="transparent" aria-label={label}>
              <Icon size={18} />
            </ActionIcon>
          </Tooltip>
        ))}
        <FindingsButton />
        <TrialButton />
        <PublishButton />
        <DraftMenu />
      </Group>
    </div>
  );
}
