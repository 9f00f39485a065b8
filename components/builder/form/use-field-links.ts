import { useTranslations } from "next-intl";
import { cardsIn } from "@/authoring/cards/design.ts";
import { withFieldRenamed } from "@/authoring/cards/field-changes.ts";
import { subjectsIn } from "@/authoring/cards/subjects.ts";
import { referencesIn } from "@/authoring/references/fields.ts";
import { refersTo } from "@/authoring/references/reference.ts";
import type { Placed } from "@/authoring/references/walk.ts";
import { parseXmlText } from "@/engine/xml/document.ts";
import { attribute } from "@/engine/xml/namespaces.ts";
import { useDesign } from "../../design/use-design.ts";
import type { Cards } from "../use-cards.ts";
import type { FieldListProps } from "./field-list.tsx";

/** What the open draft does with its fields. `key` names the process, in a file that has several. */
export function useFieldUses(key?: string): Pick<FieldListProps, "usersOf" | "demanded"> {
  const t = useTranslations("builder.form.users");
  const { xml, state } = useDesign();
  const placeOf = ({ at, within }: Placed) => {
    if (within) return within.label;
    if (at.name === "startEvent" || at.name === "process") return t(at.name);
    return at.name === "sequenceFlow" ? t(at.name) : (attribute(at, "name") ?? t("other"));
  };
  return {
    usersOf(path) {
      const uses = referencesIn(parseXmlText(xml), key).filter(
        (each) => each.role !== "declares" && refersTo(each, path),
      );
      return [...new Set(uses.map(placeOf))];
    },
    demanded: new Set(state.check?.demands.map(({ name }) => name)),
  };
}

/** What a list of fields needs to know of the rest of its design. */
export function useFieldLinks({ design, change }: Cards): Omit<FieldListProps, "fields" | "onChange"> {
  return {
    ...useFieldUses(),
    onRename: (path, to) => change(withFieldRenamed(design, path, to)),
    otherNames: [
      ...subjectsIn(design).map(({ name }) => name),
      ...cardsIn(design.cards).map(({ id }) => `${id}Approvers`),
      design.initiator ?? "",
    ],
  };
}
