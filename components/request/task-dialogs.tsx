import { Radio, Stack, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import type { RoundView, SeatRow } from "@/server/requests/views/rounds.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import type { Acting } from "./intent.ts";

type TaskProps = Acting & { task: OpenTask };

/** Whatever gives a task, or a part of one, to one other person. */
export function PassDialog({
  kind,
  task,
  ...acting
}: TaskProps & { kind: "reassign" | "transfer" | "delegate" | "subtask" }) {
  const t = useTranslations("acting");
  const [people, setPeople] = useState<Choice[]>([]);
  const [name, setName] = useState("");
  const target = { taskId: task.id, to: people[0]?.id ?? "" };
  const callWith = (name: string) =>
    kind === "subtask"
      ? { ...target, action: kind, name }
      : { ...target, action: kind === "delegate" ? kind : ("transfer" as const) };
  const movesSeat = task.isApproval && (kind === "reassign" || kind === "transfer");
  return (
    <ActionDialog
      {...acting}
      name={kind}
      note={t(`notes.${movesSeat ? "seat" : kind}`, { step: task.name })}
      needsReason={kind === "reassign"}
      leavesInbox={kind === "transfer" || kind === "delegate"}
      call={callWith(name)}
      preview={people.length ? callWith("…") : null}
    >
      {(error) => (
        <>
          {kind === "subtask" && (
            <TextInput
              label={t("subtaskName")}
              required
              maxLength={200}
              value={name}
              onChange={(event) => setName(event.target.value.trimStart())}
              data-autofocus
            />
          )}
          <DirectoryPicker
            label={t(`to.${kind}`)}
            withAsterisk
            single
            data-autofocus={kind !== "subtask" || undefined}
            openOnFocus={false}
            kinds={["person"]}
            tenant={acting.request.tenant}
            value={people}
            onChange={setPeople}
            error={error}
          />
        </>
      )}
    </ActionDialog>
  );
}

export function SignersDialog({ task, ...acting }: TaskProps) {
  const t = useTranslations("acting");
  const [people, setPeople] = useState<Choice[]>([]);
  const [position, setPosition] = useState(task.may.add[0] ?? "before");
  const call = { action: "add-signers", taskId: task.id, users: people.map(({ id }) => id), position } as const;
  const holder = (task.delegatedBy ?? task.assignee)?.name;
  const whose = { person: holder ?? "", who: task.may.decide ? "own" : holder ? "named" : "other" };
  return (
    <ActionDialog {...acting} name="add-signers" call={call} preview={people.length ? call : null}>
      {(error) => (
        <>
          <DirectoryPicker
            label={t("to.add-signers")}
            data-autofocus
            openOnFocus={false}
            withAsterisk
            kinds={["person"]}
            tenant={acting.request.tenant}
            value={people}
            onChange={setPeople}
            error={error}
          />
          <Radio.Group
            label={t("position")}
            value={position}
            onChange={(value) => setPosition(value as typeof position)}
          >
            <Stack gap="xs" mt={6}>
              {task.may.add.map((each) => (
                <Radio
                  key={each}
                  value={each}
                  label={t(`positions.${each}`)}
                  description={t(`positionNotes.${each === "parallel" && task.hasSeat ? "seats" : each}`, whose)}
                />
              ))}
            </Stack>
          </Radio.Group>
        </>
      )}
    </ActionDialog>
  );
}

export function ReturnDialog({ task, ...acting }: TaskProps) {
  const t = useTranslations("acting");
  const { returnTo } = task.may;
  const [to, setTo] = useState(returnTo[0]?.id ?? "");
  const requester = t("requester", { person: acting.request.requester?.name ?? "" });
  return (
    <ActionDialog
      {...acting}
      name="return"
      note={t(to === "requester" ? "notes.returnToRequester" : "notes.returnToStep")}
      call={{ action: "return", taskId: task.id, to }}
      needsReason
      leavesInbox={task.may.decide}
    >
      {() => (
        <Radio.Group label={t("to.return")} value={to} onChange={setTo}>
          <Stack gap="xs" mt={6}>
            {returnTo.map(({ id, step }) => (
              <Radio
                key={id}
                value={id}
                label={step ?? requester}
                data-autofocus={(id === to && returnTo.length > 1) || undefined}
              />
            ))}
          </Stack>
        </Radio.Group>
      )}
    </ActionDialog>
  );
}

/** A delegate gives a task back, or its holder or an admin does. */
export function ResolveDialog({ task, ...acting }: TaskProps) {
  const t = useTranslations("acting.notes");
  const name = task.may.callBack ? "call-back" : "resolve";
  const note = t(name, { step: task.name, person: task.delegatedBy?.name ?? "" });
  const call = { action: "resolve", taskId: task.id } as const;
  return (
    <ActionDialog
      {...acting}
      name={name}
      note={note}
      call={call}
      leavesInbox={task.may.resolve && !task.may.callBack}
    />
  );
}

export function TakeBackDialog({ task, ...acting }: Acting & { task: Pick<OpenTask, "id" | "name"> }) {
  const note = useTranslations("acting.notes")("take-back", { step: task.name });
  return <ActionDialog {...acting} name="take-back" note={note} call={{ action: "take-back", taskId: task.id }} />;
}

export function RemoveSignerDialog({ task, ...acting }: TaskProps) {
  const t = useTranslations();
  const person = (task.delegatedBy ?? task.assignee)?.name ?? t("tally.vacant");
  const note = t("acting.notes.remove", { step: task.name, person });
  const call = { action: "remove", taskId: task.id, comment: "" } as const;
  return <ActionDialog {...acting} name="remove" note={note} call={call} needsReason dangerous />;
}

export function RemoveSeatDialog({ round, seat, ...acting }: Acting & { round: RoundView; seat: SeatRow }) {
  const t = useTranslations();
  const note = t("acting.notes.remove", { step: round.step, person: seat.holder?.name ?? t("tally.vacant") });
  const requestId = acting.request.id;
  const call = { action: "remove-seat", requestId, roundId: round.id, seatId: seat.id, comment: "" } as const;
  return <ActionDialog {...acting} name="remove" note={note} call={call} needsReason dangerous />;
}
