import { Button, Checkbox } from "@mantine/core";
import { IconUserOff } from "@tabler/icons-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useLocale, useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { nameIn } from "@/engine/base/language.ts";
import type { PersonDetail, PersonRow, PersonView } from "@/server/directory/person-views.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { whenLeaving } from "../common/unsaved.tsx";
import { useAction } from "../common/use-action.ts";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { PersonAccess } from "./person-access.tsx";
import { PersonDialog } from "./person-dialog.tsx";
import { StandInDialog } from "./stand-in-dialog.tsx";

type Step =
  | { name: "reactivate" | "unlink" }
  | { name: "stand-in" }
  | ({ name: "deactivate" } & Pick<PersonDetail, "dependents" | "tokens">);

const handoverOf = (person: string) => `/people/handover?${new URLSearchParams({ person })}`;

interface PersonEditorProps {
  person: PersonRow;
  ownTenant: string;
  hasMail: boolean;
  onClose(): void;
}

/** An existing person's form, and the dialogs that its buttons lead on to. */
export function PersonEditor({ person, ownTenant, hasMail, onClose }: PersonEditorProps) {
  const t = useTranslations("people");
  const { run, isBusy, failure } = useAction();
  const [step, setStep] = useState<Step>();
  const { id, active, roles, usesSingleSignOn } = person;
  if (step) return <StepDialog step={step} person={person} onClose={onClose} />;

  const button = (label: string, next: Step) => (
    <Button variant="default" size="xs" w="fit-content" onClick={() => whenLeaving(() => setStep(next))}>
      {label}
    </Button>
  );
  const askToDeactivate = () =>
    run(
      () => perform("readPerson", id),
      ({ dependents, tokens }) => whenLeaving(() => setStep({ name: "deactivate", dependents, tokens })),
    );
  return (
    <PersonDialog
      {...{ person, ownTenant, onClose }}
      above={({ email }) => (
        <PersonAccess {...{ person, hasMail, email }}>
          {active && button(t("standIn"), { name: "stand-in" })}
          <Button component={Link} href={handoverOf(id)} prefetch={false} variant="default" size="xs">
            {t("handOver")}
          </Button>
          {usesSingleSignOn && button(t("unlink.confirm"), { name: "unlink" })}
        </PersonAccess>
      )}
      aside={
        active ? (
          <Button
            variant="outline"
            color="red"
            size="xs"
            w="fit-content"
            leftSection={<IconUserOff size={14} />}
            disabled={isBusy}
            onClick={askToDeactivate}
          >
            {t("deactivate.confirm")}
          </Button>
        ) : (
          button(t("reactivate.confirm"), { name: "reactivate" })
        )
      }
      below={({ role }) => (
        <>
          {roles.includes("admin") && role !== "admin" && <Demotion id={id} />}
          <FailureNotice failure={failure} />
        </>
      )}
    />
  );
}

function RevokedTokens({ tokens }: Pick<PersonDetail, "tokens">) {
  const t = useTranslations("people");
  if (!tokens.length) return null;
  return (
    <Notice tone="red">
      {t("tokensRevoked", { count: tokens.length })}
      <ul style={{ margin: "4px 0 0", paddingLeft: 18 }}>
        {tokens.map(({ id, name, account }) => (
          <li key={id}>{t("tokenOf", { name, account })}</li>
        ))}
      </ul>
    </Notice>
  );
}

/** An admin's tokens end with their role, as they do with a deactivation. */
function Demotion({ id }: { id: string }) {
  const { run, failure } = useAction();
  const [detail, setDetail] = useState<PersonDetail>();
  const load = useEffectEvent(() => run(() => perform("readPerson", id), setDetail));
  useEffect(() => void load(), []);
  return detail ? <RevokedTokens tokens={detail.tokens} /> : <FailureNotice failure={failure} />;
}

const actions = { deactivate: "deactivatePerson", reactivate: "reactivatePerson", unlink: "unlinkProvider" } as const;

function StepDialog({ step, person, onClose }: { step: Step; person: PersonView; onClose(): void }) {
  const locale = useLocale();
  const t = useTranslations();
  const router = useRouter();
  const [handsOver, setHandsOver] = useState(
    step.name === "deactivate" && Object.values(step.dependents).some(Boolean),
  );
  const name = nameIn(person, locale);
  if (step.name === "stand-in") return <StandInDialog person={{ ...person, name }} onClose={onClose} />;
  const title = t(`people.${step.name}.title`, { name });
  const dependents = Object.entries(step.name === "deactivate" ? step.dependents : {});
  return (
    <ConfirmDialog
      title={title}
      confirm={t(`people.${step.name}.confirm`)}
      done={t(`people.${step.name}.done`)}
      harmless={step.name === "reactivate"}
      run={() => perform(actions[step.name], person.id)}
      onDone={() => handsOver && router.push(handoverOf(person.id))}
      options={
        step.name === "deactivate" && (
          <>
            <RevokedTokens tokens={step.tokens} />
            <Checkbox
              label={t("people.deactivate.thenHandOver")}
              description={t("people.deactivate.thenHandOverHelp")}
              checked={handsOver}
              onChange={(event) => setHandsOver(event.target.checked)}
            />
          </>
        )
      }
      onClose={onClose}
    >
      {t(`people.${step.name}.note`)}
      {(dependents as [keyof PersonDetail["dependents"], number][])
        .filter(([, count]) => count > 0)
        .map(([kind, count]) => (
          <p key={kind} style={{ margin: "6px 0 0" }}>
            {t(`people.deactivate.${kind}`, { count })}
          </p>
        ))}
    </ConfirmDialog>
  );
}
