import { Button, Menu } from "@mantine/core";
import {
  IconCheckbox,
  IconCircle,
  IconClock,
  IconGitFork,
  IconPlus,
  IconRoute,
  IconSitemap,
  IconUserCheck,
} from "@tabler/icons-react";
import type { Shape } from "bpmn-js/lib/model/Types";
import { useTranslations } from "next-intl";
import { componentTypes } from "@/engine/model/component-settings.ts";
import { componentCodec } from "@/engine/model/extensions/logic.ts";
import { useDesign } from "../../design/use-design.ts";
import { blankComponent } from "../../logic-flows/component-draft.ts";
import { componentIcons, useComponentWords } from "../../logic-flows/use-component-words.ts";
import { useConnectorNames } from "../../logic-flows/use-connector-names.ts";
import { isA, type Part } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import type { Writer } from "../canvas/writer.ts";
import { managerApproval, writeRule } from "./rule.ts";

const elements = {
  approval: { Icon: IconUserCheck, type: "UserTask" },
  task: { Icon: IconCheckbox, type: "UserTask" },
  choice: { Icon: IconRoute, type: "ExclusiveGateway" },
  parallel: { Icon: IconGitFork, type: "ParallelGateway" },
  delay: { Icon: IconClock, type: "IntermediateCatchEvent" },
  call: { Icon: IconSitemap, type: "CallActivity" },
  end: { Icon: IconCircle, type: "EndEvent" },
};

/** Adds an element that is ready to be filled in, with a flow to it from the selected one. */
export function AddMenu({ writer }: { writer: Writer }) {
  const t = useTranslations("editor.add");
  const words = useComponentWords();
  const names = useConnectorNames() ?? { dataSources: [], secrets: [] };
  const { isAdmin } = useDesign().draft;
  const { modeler, element } = writer;
  const source: Part = element.businessObject;
  if (!element.parent || !isA(source, "FlowNode") || isA(source, "EndEvent") || source.get("triggeredByEvent"))
    return null;

  const add = (type: string, name?: string) => {
    const eventDefinitionType = type === "IntermediateCatchEvent" ? "bpmn:TimerEventDefinition" : undefined;
    const shape = service(modeler, "elementFactory").createShape({ type: `bpmn:${type}`, eventDefinitionType });
    shape.businessObject.name = name;
    service(modeler, "autoPlace").append(element as Shape, shape);
    modeler.get<{ cancel(): void }>("directEditing").cancel();
    return { added: writer.on(shape), part: shape.businessObject as Part };
  };
  return (
    <Menu position="bottom-start" shadow="md" width="target">
      <Menu.Target>
        <Button variant="default" leftSection={<IconPlus size={16} />}>
          {t("title")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {(Object.keys(elements) as (keyof typeof elements)[])
          .filter((kind) => isAdmin || kind !== "call")
          .map((kind) => {
            const { Icon, type } = elements[kind];
            const create = () => {
              const { added, part } = add(type, /Task|Activity/.test(type) ? t(kind) : undefined);
              if (kind === "approval") writeRule(added, part, managerApproval);
            };
            return (
              <Menu.Item key={kind} leftSection={<Icon size={16} />} onClick={create}>
                {t(kind)}
              </Menu.Item>
            );
          })}
        <Menu.Divider />
        {componentTypes
          .filter((type) => isAdmin || type === "assign")
          .map((type) => {
            const Icon = componentIcons[type];
            const create = () => {
              const { added, part } = add("ServiceTask", words.title(type));
              added.setExtension(part, componentCodec, blankComponent(type, names));
            };
            return (
              <Menu.Item key={type} leftSection={<Icon size={16} />} onClick={create}>
                {words.title(type)}
              </Menu.Item>
            );
          })}
      </Menu.Dropdown>
    </Menu>
  );
}
