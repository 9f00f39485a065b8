import { type FieldType, typeOf } from "../../engine/forms/types/index.ts";
import type { Call } from "./design.ts";
import type { Subject } from "./subjects.ts";

/** A field on the start form of a process that a card calls. */
export interface CalledField {
  name: string;
  type: FieldType;
  isNeeded: boolean;
  currency?: string;
  options?: { value: string }[];
}

/** Any number fits any other, and so does text. */
function fits(source: Subject, target: CalledField): boolean {
  const [from, to] = [typeOf(source), typeOf(target)];
  return source.type === target.type || Boolean((from.isNumber && to.isNumber) || (from.isText && to.isText));
}

function currencyOf({ currency, of, column }: Subject, known: Subject[]): string | undefined {
  return currency ?? known.find(({ name }) => name === of)?.columns?.find(({ name }) => name === column)?.currency;
}

/** A call converts nothing. Dollars taken for yuan, or an option that it lacks, would go the wrong way at its conditions. */
export function sourcesFor(target: CalledField, known: Subject[]): Subject[] {
  const isOffered = ({ value }: { value: string }) => target.options?.some((each) => each.value === value);
  return known.filter((source) => {
    if (typeOf(source).isUntyped || typeOf(target).isUntyped) return true;
    const currency = currencyOf(source, known);
    if (currency && target.currency && currency !== target.currency) return false;
    return fits(source, target) && (source.options ?? []).every(isOffered);
  });
}

/** An amount that is missing there would pass under every threshold. */
export function isFilled(target: CalledField, { inputs }: Call, known: Subject[]): boolean {
  const source = inputs.find((input) => input.target === target.name)?.source;
  if (!source) return !target.isNeeded;
  const isSource = ({ name }: Subject) => name === source;
  // A source that is not known here has a finding of its own.
  return !known.some(isSource) || sourcesFor(target, known).some(isSource);
}
