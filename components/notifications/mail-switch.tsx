import { Switch, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import type { NotificationSettings } from "@/server/notifications/preferences.ts";
import { FailureNotice } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

export function MailSwitch({ mail, mailAvailable, email }: NotificationSettings) {
  const t = useTranslations("notifications.mail");
  const action = useAction();
  if (!mailAvailable || email === null) {
    return (
      <Text c="dimmed" fz={13}>
        {t(mailAvailable ? "noAddress" : "off")}
      </Text>
    );
  }
  const toggle = () =>
    action.run(
      () => perform("saveNotificationSettings", { mail: !mail }),
      (saved) => confirmDone(t(saved.mail ? "turnedOn" : "turnedOff")),
    );
  return (
    <>
      <Switch label={t("label", { email })} checked={mail} onChange={toggle} />
      <FailureNotice failure={action.failure} />
    </>
  );
}
