import { ActionIcon, Checkbox, Group, Stack, Text } from "@mantine/core";
import { IconArrowUp } from "@tabler/icons-react";
import type { Element } from "bpmn-js/lib/model/Types";
import { useTranslations } from "next-intl";
import { ruleOf } from "@/authoring/cards/conditions.ts";
import { labelOf } from "@/authoring/cards/labels.ts";
import { CodeInput } from "../../logic-flows/code-input.tsx";
import { swapPlaces } from "../canvas/keep-order.ts";
import { isA, type Part, partOf, partsOf } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import type { Writer } from "../canvas/writer.ts";
import { ConditionInput, useSubjects } from "./condition-input.tsx";
import { Section, type SectionProps } from "./section.tsx";
import { useElementWords } from "./use-element-words.ts";

const chooses = (source: Part | undefined) =>
  isA(source, "ExclusiveGateway", "InclusiveGateway", "ComplexGateway", "Activity");

export function Condition({ writer, part }: SectionProps) {
  const t = useTranslations("editor.routes");
  // One that is written where it has no effect must still be there to remove.
  if (!chooses(partOf(part, "sourceRef")) && !partOf(part, "conditionExpression")) return null;
  return (
    <Section title={t("when")}>
      <FlowInputs writer={writer} flow={part} />
    </Section>
  );
}

/** An unnamed gateway that only joins says nothing about where a flow leads. */
function nextAfter(flow: Part): Part | undefined {
  const flows = partsOf(flow.$parent, "flowElements");
  const passed = new Set<Part>();
  let next = partOf(flow, "targetRef");
  while (next && isA(next, "Gateway") && !next.name && !passed.has(next)) {
    const [only, other] = flows.filter((each) => partOf(each, "sourceRef") === next);
    if (!only || other) break;
    passed.add(next);
    next = partOf(only, "targetRef");
  }
  return next;
}

/** In the file's order, which decides between an exclusive gateway's true conditions. */
export function Branches({ writer, part }: SectionProps) {
  const t = useTranslations("editor.routes");
  const { nameOf } = useElementWords();
  const flows = partsOf(part.$parent, "flowElements").filter((each) => partOf(each, "sourceRef") === part);
  const isComplex = isA(part, "ComplexGateway");
  if (!chooses(part) || (flows.length < 2 && !isComplex)) return null;
  const isOrdered = isA(part, "ExclusiveGateway");
  const swap = (a: Part, b: Part) => {
    swapPlaces(a, b);
    writer.update(part, {});
  };
  return (
    <Section title={t("title")}>
      {isComplex && (
        <CodeInput
          label={t("activation")}
          value={partOf(part, "activationCondition")?.get("body")}
          onChange={(body) => writer.setExpression(part, "activationCondition", body)}
        />
      )}
      <Text c="dimmed" fz={13}>
        {t(isOrdered ? "first" : "every")}
      </Text>
      {flows.map((flow, index) => {
        const [target, before] = [nameOf(nextAfter(flow)), flows[index - 1]];
        return (
          <Stack key={flow.id} gap={6} role="group" aria-label={t("to", { target })}>
            <Group gap={6} wrap="nowrap" justify="space-between">
              <Text fw={500}>{t("to", { target })}</Text>
              {isOrdered && (
                <ActionIcon
                  variant="default"
                  aria-label={t("earlier")}
                  disabled={!before}
                  onClick={() => before && swap(flow, before)}
                >
                  <IconArrowUp size={15} />
                </ActionIcon>
              )}
            </Group>
            <FlowInputs writer={writer} flow={flow} />
          </Stack>
        );
      })}
    </Section>
  );
}

function FlowInputs({ writer, flow }: { writer: Writer; flow: Part }) {
  const t = useTranslations("editor.routes");
  const source = partOf(flow, "sourceRef");
  const isDefault = partOf(source, "default") === flow;
  const body = partOf(flow, "conditionExpression")?.get("body");
  const subjects = useSubjects();
  const labelFor = (expression = "") => labelOf(ruleOf(expression) ?? [], subjects);
  const setCondition = (next: string) => {
    // Cards name a flow after its condition, and such a name must not go on saying the old one.
    const isSpeltOut = flow.name && flow.name === labelFor(body);
    const line = service(writer.modeler, "elementRegistry").get(flow.id ?? "") as Element | undefined;
    writer.setExpression(flow, "conditionExpression", next);
    if (isSpeltOut && line) service(writer.modeler, "modeling").updateLabel(line, labelFor(next));
  };
  const makeDefault = (isOn: boolean) => {
    const shape = service(writer.modeler, "elementRegistry").get(source?.id ?? "") as Element;
    if (isOn) setCondition("");
    // This command, unlike the writer's, draws the old and the new default flow again.
    service(writer.modeler, "modeling").updateProperties(shape, { default: isOn ? flow : undefined });
  };
  return (
    <>
      {chooses(source) && (
        <Checkbox label={t("default")} checked={isDefault} onChange={({ target }) => makeDefault(target.checked)} />
      )}
      {(!isDefault || body) && <ConditionInput value={body} onChange={setCondition} />}
    </>
  );
}
