import { goneFrom, withoutListings, withRenamed } from "../references/fields.ts";
import type { Path } from "../references/reference.ts";
import { cardsIn, type Design, isStep } from "./design.ts";
import { mapCards } from "./edits.ts";
import { isWorkedOut } from "./form.ts";
import { readDesign } from "./read/read.ts";
import { withGaps } from "./references.ts";
import { formOf } from "./subjects.ts";
import { writeDesign } from "./write/write.ts";

// What follows on the cards when their fields change. It goes by way of the file, as it does in the diagram.

const throughFile = (design: Design, edit: (xml: string) => string) =>
  readDesign(edit(writeDesign(design))).design ?? design;

export const withFieldRenamed = (design: Design, path: Path, to: string) =>
  throughFile(design, (xml) => withRenamed(xml, path, to));

const fieldsIn = ({ fields, cards }: Design) => [...fields, ...cardsIn(cards).flatMap(formOf)];

/** Lets go of the fields, columns and options that a change removed, also with their card. */
export function reconciled(before: Design, after: Design): Design {
  const gone = goneFrom(fieldsIn(before), fieldsIn(after));
  const fixed = new Set(after.fields.filter(isWorkedOut).map(({ name }) => name));
  const design = mapCards(after, (card) => {
    if (!isStep(card)) return withGaps(card, gone);
    const fields = card.settings.fields.filter(({ name, access }) => access !== "editable" || !fixed.has(name));
    return withGaps({ ...card, settings: { ...card.settings, fields } }, gone);
  });
  return gone.length ? throughFile(design, (xml) => withoutListings(xml, gone)) : design;
}
