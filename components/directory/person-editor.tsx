import { Button, Checkbox, Group } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useFormatter, useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { DepartmentView } from "@/server/directory/departments.ts";
import type { PersonDetail, PersonView } from "@/server/directory/person-views.ts";
import type { PasswordLink } from "@/server/sign-in/new-password.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Secret } from "../common/secret.tsx";
import { full } from "../common/time.tsx";
import { useAction } from "../common/use-action.ts";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { PersonDialog } from "./person-dialog.tsx";
import { StandInDialog } from "./stand-in-dialog.tsx";

type Step =
  | { name: "reactivate" | "unlink" }
  | { name: "stand-in" }
  | { name: "deactivate"; dependents: PersonDetail["dependents"] }
  | { name: "link"; link: PasswordLink };

const handoverOf = (person: string) => `/people/handover?${new URLSearchParams({ person })}`;

interface PersonEditorProps {
  person: PersonView;
  ownTenant: string;
  departments: DepartmentView[];
  onClose(): void;
}

/** An existing person's form, and the dialogs that its buttons lead on to. */
export function PersonEditor(props: PersonEditorProps) {
  const t = useTranslations("people");
  const { run, isBusy, failure } = useAction();
  const [step, setStep] = useState<Step>();
  const { id, active, usesSingleSignOn } = props.person;
  if (step) return <StepDialog step={step} person={props.person} onClose={props.onClose} />;

  const button = (label: string, onClick: () => unknown) => (
    <Button variant="default" size="xs" disabled={isBusy} onClick={onClick}>
      {label}
    </Button>
  );
  const makeLink = () =>
    run(
      () => perform("createPasswordLink", id),
      (link) => setStep({ name: "link", link }),
    );
  const askToDeactivate = () =>
    run(
      () => perform("readPerson", id),
      ({ dependents }) => setStep({ name: "deactivate", dependents }),
    );
  return (
    <PersonDialog {...props}>
      <Group gap={8}>
        {active && button(t("link.make"), makeLink)}
        {active && button(t("standIn"), () => setStep({ name: "stand-in" }))}
        <Button component={Link} href={handoverOf(id)} prefetch={false} variant="default" size="xs">
          {t("handOver")}
        </Button>
        {usesSingleSignOn && button(t("unlink.confirm"), () => setStep({ name: "unlink" }))}
        {active
          ? button(t("deactivate.confirm"), askToDeactivate)
          : button(t("reactivate.confirm"), () => setStep({ name: "reactivate" }))}
      </Group>
      <FailureNotice failure={failure} />
    </PersonDialog>
  );
}

const actions = { deactivate: "deactivatePerson", reactivate: "reactivatePerson", unlink: "unlinkProvider" } as const;

function StepDialog({ step, person, onClose }: { step: Step; person: PersonView; onClose(): void }) {
  const t = useTranslations();
  const format = useFormatter();
  const router = useRouter();
  const [handsOver, setHandsOver] = useState(
    step.name === "deactivate" && Object.values(step.dependents).some(Boolean),
  );
  if (step.name === "stand-in") return <StandInDialog person={person} onClose={onClose} />;
  const title = t(`people.${step.name}.title`, { name: person.name });
  if (step.name === "link") {
    return (
      <Dialog title={title} confirm={t("tokens.done")} onConfirm={onClose} onClose={onClose}>
        <Secret
          label={t("people.link.label")}
          description={t("people.link.note", { until: format.dateTime(step.link.expiresAt, full) })}
          value={new URL(step.link.url, window.location.origin).href}
        />
      </Dialog>
    );
  }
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
          <Checkbox
            label={t("people.deactivate.thenHandOver")}
            description={t("people.deactivate.thenHandOverHelp")}
            checked={handsOver}
            onChange={(event) => setHandsOver(event.target.checked)}
          />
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
