import { Select } from "@mantine/core";
import { useTranslations } from "next-intl";
import { withoutAliases } from "../canvas/ids.ts";
import { isA } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import { reveal } from "../canvas/view.ts";
import type { Writer } from "../canvas/writer.ts";
import { useElementWords } from "./use-element-words.ts";

/** Reaches any element without a mouse. */
export function ElementPicker({ writer: { modeler, element } }: { writer: Writer }) {
  const t = useTranslations("editor");
  const { nameOf } = useElementWords();
  const drawn = service(modeler, "elementRegistry").filter(({ parent, labelTarget }) => parent && !labelTarget);
  const data = ["FlowNode", "SequenceFlow"].flatMap((type) =>
    drawn.flatMap(({ id, businessObject }) =>
      isA(businessObject, type) ? { value: id, label: nameOf(businessObject) } : [],
    ),
  );
  return (
    <Select
      aria-label={t("selected")}
      placeholder={t("find")}
      searchable
      selectFirstOptionOnChange
      clearable
      clearButtonProps={{ "aria-label": t("showProcess") }}
      limit={200}
      data={data}
      value={data.some(({ value }) => value === element.id) ? element.id : null}
      onFocus={({ target }) => target.select()}
      onChange={(id) => reveal(modeler, id && withoutAliases(id))}
    />
  );
}
