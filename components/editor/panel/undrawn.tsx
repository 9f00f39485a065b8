import { Button } from "@mantine/core";
import { useTranslations } from "next-intl";
import { Notice } from "../../common/notice.tsx";
import { withoutAliases } from "../canvas/ids.ts";
import { contentsOf, isA, partsOf } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import type { Writer } from "../canvas/writer.ts";

/** A flow to nothing, or an event on nothing, cannot be drawn, and so could not be selected and deleted. */
export function Undrawn({ writer }: { writer: Writer }) {
  const t = useTranslations("editor");
  const registry = service(writer.modeler, "elementRegistry");
  const parts = contentsOf(writer.file.process).filter(
    (part) => isA(part, "FlowNode", "SequenceFlow") && !registry.get(part.id ?? ""),
  );
  if (!parts.length) return null;
  const remove = () => {
    for (const container of new Set(parts.flatMap(({ $parent }) => $parent ?? [])))
      writer.update(container, {
        flowElements: partsOf(container, "flowElements").filter((each) => !parts.includes(each)),
      });
  };
  return (
    <Notice
      tone="amber"
      action={
        <Button size="xs" variant="default" onClick={remove}>
          {t("removeUndrawn")}
        </Button>
      }
    >
      {t("undrawn", { names: parts.map(({ name, id }) => name ?? withoutAliases(id ?? "")).join(", ") })}
    </Notice>
  );
}
