import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { withoutUploads } from "@/engine/forms/files.ts";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import type { TriggerKind } from "@/server/logic-flows/triggers.ts";
import { Dialog } from "../common/dialog.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { NameInput } from "./code-input.tsx";
import { useRunInputs } from "./run-inputs.tsx";
import { ScheduleInput, usualSchedule } from "./schedule-input.tsx";
import { isAbout, VariablesInput } from "./variables-input.tsx";

export function TriggerDialog({
  flow,
  kind,
  onClose,
}: {
  flow: LogicFlowOverview;
  kind: TriggerKind;
  onClose(): void;
}) {
  const t = useTranslations("flows.triggers");
  const action = useAction();
  const { failure } = action;
  const isSchedule = kind === "schedule";
  const [on, setOn] = useState(isSchedule ? usualSchedule : "");
  const [variables, setVariables] = useState("");
  const { entered, inputs } = useRunInputs(withoutUploads(flow.fields), flow.tenant, action);
  const add = () =>
    action.run(
      () =>
        perform("addTriggerByHand", {
          process: flow.key,
          tenant: flow.tenant,
          ...(isSchedule ? { when: on, ...entered } : { event: on, variables }),
        }),
      () => {
        confirmDone(t("added"));
        onClose();
      },
    );
  const isShown = ["when", "event", "variables"].some((field) => isAbout(field, failure));
  return (
    <Dialog
      title={t(`add.${kind}`)}
      confirm={t("confirm")}
      action={{ ...action, failure: isShown ? undefined : failure }}
      onConfirm={add}
      onClose={onClose}
    >
      {isSchedule ? (
        <ScheduleInput timeZone={flow.timeZone} value={on} onChange={setOn} />
      ) : (
        <NameInput
          data-autofocus
          label={t("event")}
          description={t("eventHelp")}
          error={isAbout("event", failure) && t("badEvent")}
          value={on}
          onChange={setOn}
        />
      )}
      {isSchedule ? (
        inputs
      ) : (
        <VariablesInput description={t("variablesHelp")} value={variables} onChange={setVariables} failure={failure} />
      )}
    </Dialog>
  );
}
