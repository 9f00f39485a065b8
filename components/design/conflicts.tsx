import { Button, CloseButton, Group, Stack } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { useAction } from "../common/use-action.ts";
import classes from "./design.module.css";
import { isConflict } from "./draft-store.ts";
import { useDesign } from "./use-design.ts";
import { useView } from "./use-new-draft.ts";

/** Why the draft is not being saved, or would replace someone's work, with the ways out. */
export function Conflicts() {
  const t = useTranslations("design");
  const close = useTranslations("common")("close");
  const view = useView();
  const { draft, state, store } = useDesign();
  const router = useRouter();
  const copying = useAction();
  const taking = useAction();
  const { failure, check, setAside, colleague } = state;
  const newer = check?.latestVersion !== draft.baseVersion && (check?.latestVersion || undefined);
  if (!failure && !newer && !setAside) return null;

  const { process, baseVersion } = draft;
  const keepMine = () =>
    copying.run(
      () => store.keepApart(),
      ({ id }) => router.push(`/design/${id}/${view}`),
    );
  const isChanged = failure?.code === "draft-changed";
  const choices = (
    <Group gap="xs">
      <Button size="xs" loading={copying.isBusy} onClick={keepMine}>
        {t("keepMine")}
      </Button>
      {isChanged && (
        <Button size="xs" variant="default" loading={taking.isBusy} onClick={() => taking.run(store.takeTheirs)}>
          {t("takeTheirs")}
        </Button>
      )}
    </Group>
  );
  return (
    <Stack gap={6} className={classes.notices}>
      {isConflict(failure) ? (
        <Notice tone="red" action={choices}>
          {isChanged ? t("changedByOther", { by: String(failure.details.by) }) : t("gone")}
        </Notice>
      ) : failure?.code === "no-answer" ? (
        <Notice tone="red">{t("offline")}</Notice>
      ) : (
        <FailureNotice failure={failure} />
      )}
      <FailureNotice failure={copying.failure ?? (isChanged ? taking.failure : undefined)} />
      {setAside && (
        <Notice
          tone="blue"
          action={
            <Group gap={4} wrap="nowrap">
              <Button
                component={Link}
                href={`/design/${setAside}/${view}`}
                prefetch={false}
                size="xs"
                variant="default"
              >
                {t("openMine")}
              </Button>
              <CloseButton aria-label={close} onClick={store.dismissSetAside} />
            </Group>
          }
        >
          <span role="status">{t("tookTheirs", { by: colleague ?? "none" })}</span>
        </Notice>
      )}
      {newer && (
        <Notice
          tone="amber"
          action={
            <Button
              component="a"
              href={`/processes/${process?.id}/compare?from=${baseVersion}&to=${newer}`}
              target="_blank"
              size="xs"
              variant="default"
            >
              {t("seeNewer")}
            </Button>
          }
        >
          {t("overtaken", { version: newer })}
        </Notice>
      )}
    </Stack>
  );
}
