import { useTranslations } from "next-intl";
import type { ApproverSource } from "@/engine/model/graph.ts";
import type { Choice } from "../forms/directory-picker.tsx";
import type { Names } from "../forms/use-names.ts";

export type Source = ApproverSource | { kind: "requester" };
type Role = Exclude<Source, { id: string }>["kind"];

export interface SourceOptions {
  /** The ways of finding people that are offered, besides names and fields. */
  roles: readonly Role[];
  peopleFields: { name: string; label: string }[];
  names: Names;
}

const fieldPrefix = "field:";

/** A picker's props, for whom a step asks. */
export function useSources<Kind extends Source>(
  value: Kind[],
  onChange: (sources: Kind[]) => void,
  { roles, peopleFields, names }: SourceOptions,
) {
  const t = useTranslations("picker");
  const choiceOf = (source: Source): Choice => {
    const made = (id: string, name: string): Choice => ({ kind: "source", id, name, known: true });
    if (!("id" in source)) return made(source.kind, t(source.kind === "managers" ? "chain" : source.kind));
    if (source.kind !== "field") return names.of(source.kind, source.id);
    const label = peopleFields.find(({ name }) => name === source.id)?.label ?? source.id;
    return made(fieldPrefix + source.id, t("field", { field: label }));
  };
  // What is chosen already keeps its number of levels.
  const offered = [
    ...roles.map(
      (kind): Source =>
        value.find((each) => each.kind === kind) ?? (kind === "managers" ? { kind, levels: 2 } : { kind }),
    ),
    ...peopleFields.map(({ name }): Source => ({ kind: "field", id: name })),
  ];
  const sourceOf = ({ kind, id }: Choice) =>
    kind === "source"
      ? [...offered, ...value].find((each) => choiceOf(each).kind === kind && choiceOf(each).id === id)
      : { kind, id };
  return {
    kinds: ["person" as const, "group" as const],
    tenant: names.tenant,
    sources: offered.map(choiceOf),
    value: value.map(choiceOf),
    onChange(chosen: Choice[]) {
      names.learn(chosen);
      onChange(chosen.flatMap((choice) => sourceOf(choice) ?? []) as Kind[]);
    },
  };
}
