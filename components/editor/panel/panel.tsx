import { Box, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useFindingText } from "../../common/findings.tsx";
import { Notice } from "../../common/notice.tsx";
import { Remedy } from "../../design/remedy.tsx";
import { useDesign } from "../../design/use-design.ts";
import { withoutAliases } from "../canvas/ids.ts";
import { isA, type Part, partOf } from "../canvas/moddle.ts";
import type { Writer } from "../canvas/writer.ts";
import { AddMenu } from "./add-menu.tsx";
import { Async } from "./async.tsx";
import { Call } from "./call.tsx";
import { ElementPicker } from "./element-picker.tsx";
import { Event } from "./event.tsx";
import { Form } from "./form.tsx";
import { Details, Kept, Name } from "./general.tsx";
import { Guard } from "./guard.tsx";
import { Loop } from "./loop.tsx";
import { Block, Process, Shown } from "./process.tsx";
import { Branches, Condition } from "./routes.tsx";
import { Step } from "./step.tsx";
import { Undrawn } from "./undrawn.tsx";
import { Work } from "./work.tsx";

/** The properties of the selected element, or with none selected, of the process. */
export function Panel({ writer, openings }: { writer: Writer; openings: number }) {
  const t = useTranslations("editor");
  const textOf = useFindingText();
  const { findings } = useDesign();
  const { element, file } = writer;
  const selected: Part = element.businessObject;
  const part = isA(selected, "Collaboration") ? file.process : (partOf(selected, "processRef") ?? selected);
  const own = findings.filter(({ elementId }) => elementId === withoutAliases(part.id ?? ""));
  const props = { writer, part };
  const is = (...types: string[]) => isA(part, ...types);
  const isProcessStart = is("StartEvent") && isA(part.$parent, "Process");
  return (
    <>
      <Stack gap="xs" p="md">
        {file.unread.length > 0 && <Notice tone="amber">{t("unread", { tags: file.unread.join(" ") })}</Notice>}
        <ElementPicker writer={writer} />
        <AddMenu writer={writer} />
        {[...new Map(own.map((finding) => [finding.message, finding])).values()].map((finding) => (
          <Notice
            key={finding.message}
            tone={finding.severity === "error" ? "red" : "amber"}
            action={<Remedy finding={finding} />}
          >
            {textOf(finding)}
          </Notice>
        ))}
        {is("Process") && <Undrawn writer={writer} />}
      </Stack>
      {/* Inputs keep half-typed text of their own, which must not outlive their element or an undo. */}
      <Guard
        key={`${openings} ${identityOf(part)}`}
        fallback={
          <Box px="md">
            <Notice tone="red">{t("malformed")}</Notice>
          </Box>
        }
      >
        <Name {...props} />
        {is("Process") && <Process {...props} />}
        {is("Process") && <Shown {...props} />}
        {is("UserTask") && <Step {...props} />}
        {is("ServiceTask", "SendTask", "ScriptTask", "BusinessRuleTask") && <Work {...props} />}
        {is("CallActivity") && <Call {...props} />}
        {is("Event", "ReceiveTask") && <Event {...props} />}
        {(is("UserTask") || isProcessStart) && <Form {...props} />}
        {is("SequenceFlow") && <Condition {...props} />}
        {is("Gateway", "Activity") && <Branches {...props} />}
        {is("SubProcess", "CallActivity") && <Block {...props} />}
        {is("Activity") && <Loop {...props} />}
        {is("FlowNode") && <Async {...props} />}
        <Details {...props} />
        <Kept {...props} />
      </Guard>
    </>
  );
}

const identities = new WeakMap<Part, number>();
let count = 0;

/** An id will not do, since it can be edited. */
function identityOf(part: Part): number | undefined {
  if (!identities.has(part)) identities.set(part, count++);
  return identities.get(part);
}
