import { ownSettings } from "../../../authoring/cards/form.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import type { Messages } from "../../../messages/index.ts";
import { fact, type Subject, textFact } from "./subject.ts";
import type { Wording } from "./wording.ts";

type Setting = keyof Field & keyof Messages["compare"]["field"];

/** The settings that are compared as they are written. */
const plainSettings = ["hint", "currency", "minLength", "maxLength", ...ownSettings] as Setting[];

/** `owner` is the step that asks, or the lines that these are columns of. The start form has none. */
export function fieldSubjects(
  words: Wording,
  fields: Field[],
  owner?: { key: string; alias?: string; name: string },
): Subject[] {
  const { t, list } = words;
  const labelOf = (name: string) => fields.find((each) => each.name === name)?.label ?? words.label(name);
  const conditionOf = ({ when }: Field) => {
    const source = when && fields.find(({ name }) => name === when.field);
    const options = source?.options;
    const answerText = (value: string) =>
      options?.find((each) => each.value === value)?.label ?? words.yesNo(value === "true");
    return (
      when &&
      `${labelOf(when.field)} ${when.is ? `= ${when.is.map(answerText).join(" / ")}` : `≥ ${words.value(source, when.atLeast ?? "")}`}`
    );
  };
  return fields.flatMap((field) => {
    const { name, label, type, required, options, total, product, when, accept, columns, fields: parts } = field;
    const key = JSON.stringify([owner?.key, name]);
    const column =
      total && fields.find(({ name }) => name === total.of)?.columns?.find(({ name }) => name === total.column);
    const facts = [
      { ...textFact(t("editor.name"), label), isDefault: true },
      { ...textFact(t("builder.form.variable"), name), isDefault: true, isVariable: true },
      fact(t("compare.field.type"), type, () => t(`compare.types.${type}`)),
      { ...fact(t("compare.field.required"), required, () => words.yesNo(required)), isDefault: !required },
      { ...fact(t("compare.field.editable"), field.editable, () => words.yesNo(field.editable)), isDefault: true },
      fact(t("compare.field.options"), options, () => options && list(options.map(({ label }) => label))),
      fact(t("compare.field.initial"), field.initial, () => {
        const { initial } = field;
        if (initial === undefined) return undefined;
        return typeOf(field).holdsPeople ? words.people([initial]) : words.value(field, initial);
      }),
      ...(["min", "max"] as const).map((bound) =>
        fact(t(`compare.field.${bound}`), field[bound], () => field[bound] && words.value(field, field[bound])),
      ),
      ...plainSettings.map((setting) => textFact(t(`compare.field.${setting}`), field[setting]?.toString())),
      textFact(t("compare.field.accept"), accept && list(accept)),
      fact(t("compare.field.when"), when, () => conditionOf(field)),
      fact(t("compare.field.total"), total, () => total && `${labelOf(total.of)} · ${column?.label ?? total.column}`),
      fact(t("compare.field.product"), product, () => product?.map(labelOf).join(" × ")),
    ];
    const kind = owner ? t("compare.fieldOf", { owner: owner.name }) : t("compare.field.kind");
    // A field whose variable was renamed is still known by its label.
    const alias = JSON.stringify([owner?.alias ?? owner?.key, label, type]);
    const inner = fieldSubjects(words, columns ?? parts ?? [], { key, alias, name: label });
    return [{ key, alias, variable: name, kind, name: label, facts }, ...inner];
  });
}
