import { Button, Group, Text } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Invitation } from "@/server/directory/joining.ts";
import type { PersonRow } from "@/server/directory/person-views.ts";
import type { PasswordLink } from "@/server/sign-in/new-password.ts";
import { Copyable } from "../common/copyable.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Tag, type Tone } from "../common/tag.tsx";
import { full } from "../common/time.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import classes from "./directory.module.css";

const tones: Record<Invitation, Tone> = {
  none: "amber",
  expired: "amber",
  failed: "red",
  sending: "grey",
  mailed: "grey",
  link: "grey",
};

export function InvitationTag({ invitation }: { invitation: Invitation }) {
  return <Tag tone={tones[invitation]}>{useTranslations("invite.states")(invitation)}</Tag>;
}

interface AccessProps {
  person: PersonRow;
  hasMail: boolean;
  /** As it stands in the form, saved or not. */
  email: string | null;
  /** More buttons. */
  children: ReactNode;
}

/** The ways to let someone in. They happen inside the person's dialog, so its edits stay. */
export function PersonAccess({ person, hasMail, email, children }: AccessProps) {
  const t = useTranslations();
  const format = useFormatter();
  const { run, isBusy, failure } = useAction();
  const [link, setLink] = useState<PasswordLink>();
  const [isInvited, setInvited] = useState(person.invitation !== "none");
  const mayInvite = hasMail && person.invitation !== null && email !== null;
  const isAddressUnsaved = email !== person.email;

  const invite = () =>
    run(
      () => perform("invitePeople", { people: [person.id], again: true }),
      ({ invited }) => {
        confirmDone(t("invite.sent", { count: invited.length }));
        setInvited(true);
        setLink(undefined);
      },
    );
  const makeLink = () => run(() => perform("createPasswordLink", person.id), setLink);
  return (
    <>
      <Group gap={8}>
        {mayInvite && (
          <Button variant="default" size="xs" disabled={isBusy || isAddressUnsaved} onClick={invite}>
            {t(isInvited ? "invite.oneAgain" : "invite.one")}
          </Button>
        )}
        {person.active && (
          <Button variant="default" size="xs" disabled={isBusy} onClick={makeLink}>
            {t("people.link.make")}
          </Button>
        )}
        {children}
      </Group>
      {mayInvite && isAddressUnsaved && (
        <Text c="dimmed" size="xs">
          {t("invite.saveFirst")}
        </Text>
      )}
      {link && (
        <div key={link.url} className={classes.link}>
          <Copyable
            label={t("people.link.label")}
            description={t("people.link.note", { until: format.dateTime(link.expiresAt, full) })}
            value={new URL(link.url, window.location.origin).href}
            autoFocus
          />
        </div>
      )}
      <FailureNotice failure={failure} />
    </>
  );
}
