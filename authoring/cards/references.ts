import type { ApproverSource } from "../../engine/model/graph.ts";
import type { StepSettings } from "../../engine/model/step-settings.ts";
import { blankClause, type Clause, needsField } from "./conditions.ts";
import { branchesOf, type Card, cardsIn, type Design, type Holder, isStep } from "./design.ts";
import { mapBranches, mapCards } from "./edits.ts";
import { type FormField, isWorkedOut } from "./form.ts";
import { formOf } from "./subjects.ts";

// Every place where a design names a field, so that renaming and deleting one reach them all.

/** Gives a field's new name, which may be its old one, or "" for a field that is gone. */
type Rename = (name: string) => string;

export function namesUsedBy(card: Card): string[] {
  const names = new Set<string>();
  renameInCard(card, (name) => {
    if (name) names.add(name);
    return name;
  });
  return [...names];
}

export function withFieldRenamed(design: Design, from: string, to: string): Design {
  const rename: Rename = (name) => (name === from ? to : name);
  const declared = (fields: FormField[]) => fields.map((field) => ({ ...field, name: rename(field.name) }));
  const next = mapCards({ ...design, fields: declared(design.fields) }, (card) =>
    isStep(card) ? { ...card, fields: declared(card.fields) } : card,
  );
  return renameInDesign(next, rename);
}

/** Renames a field within one form or line. With "" for the new name, the field is deleted. */
export function renamedIn(fields: FormField[], from: string, to: string): FormField[] {
  const rename: Rename = (name) => (name === from ? to : name);
  const kept = fields.flatMap((field) => (field.name !== from ? field : to ? { ...field, name: to } : []));
  return renameInForm(kept, rename);
}

export function withColumnRenamed(fields: FormField[], lines: string, from: string, to: string): FormField[] {
  return fields.map((field) => {
    if (field.of === lines && field.column === from) return { ...field, column: to };
    return field.name === lines ? { ...field, columns: renamedIn(field.columns ?? [], from, to) } : field;
  });
}

const fieldsIn = ({ fields, cards }: Design) => [...fields, ...cardsIn(cards).flatMap(formOf)];

/**
 * Lets go of the fields and options that a change removed. A condition on one is left with a gap, which cannot be
 * published: dropping it would quietly send requests another way.
 */
export function reconciled(before: Design, after: Design): Design {
  const now = new Map(fieldsIn(after).map((field) => [field.name, field]));
  const old = new Map(fieldsIn(before).map((field) => [field.name, field]));
  const offers = (field: FormField | undefined, value: unknown) => field?.options?.some((each) => each.value === value);
  const isGone = (name: string, value: unknown) => offers(old.get(name), value) && !offers(now.get(name), value);
  const cut = renameInDesign(after, (name) => (old.has(name) && !now.has(name) ? "" : name));
  const rerouted = mapBranches(cut, (branch) => ({
    ...branch,
    rule: branch.rule.map((group) =>
      group.map((each) => (isGone(each.field, each.value) ? { ...each, value: "" } : each)),
    ),
  }));
  const isFixed = (name: string) => [now.get(name) ?? []].flat().some(isWorkedOut);
  return mapCards({ ...rerouted, fields: withKnownOptions(rerouted.fields) }, (card) => {
    if (!isStep(card)) return card;
    const fields = card.settings.fields.filter(({ name, access }) => access !== "editable" || !isFixed(name));
    const own = withKnownOptions(formOf(card)).slice(formOf(card).length - card.fields.length);
    return { ...card, fields: own, settings: { ...card.settings, fields } };
  });
}

function withKnownOptions(fields: FormField[]): FormField[] {
  const isOffered = ({ options }: FormField, value: unknown) =>
    !options || options.some((each) => each.value === value);
  return fields.map((field) => {
    const { when, initial, columns } = field;
    const source = fields.find(({ name }) => name === when?.field);
    return {
      ...field,
      ...(initial !== undefined && !isOffered(field, initial) && { initial: undefined }),
      ...(source && when?.is && { when: { ...when, is: when.is.filter((value) => isOffered(source, value)) } }),
      ...(columns && { columns: withKnownOptions(columns) }),
    };
  });
}

function renameInDesign(design: Design, rename: Rename): Design {
  const { logicFlow, shown } = design;
  return {
    ...mapCards(design, (card) => renameInCard(card, rename)),
    fields: renameInForm(design.fields, rename),
    ...(logicFlow?.outputs && {
      logicFlow: { ...logicFlow, outputs: logicFlow.outputs.map((name) => rename(name) || name) },
    }),
    ...(shown && {
      shown: shown.flatMap((each) => (each.name && !rename(each.name) ? [] : { ...each, name: rename(each.name) })),
    }),
    titleField: (design.titleField && rename(design.titleField)) || undefined,
    summaryFields: design.summaryFields.flatMap((name) => rename(name) || []),
  };
}

function renameInForm(fields: FormField[], rename: Rename): FormField[] {
  return fields.map((field) => {
    const { when, product, of } = field;
    const tested = when && rename(when.field);
    return {
      ...field,
      ...(when && { when: tested ? { ...when, field: tested } : undefined }),
      ...(product && { product: product.flatMap((name) => rename(name) || []) }),
      ...(of && { of: rename(of) }),
    };
  });
}

function renameInCard(card: Card, rename: Rename): Card {
  const people = <Source extends ApproverSource | Holder>(sources: Source[]) =>
    sources.flatMap((each) => (each.kind !== "field" ? each : rename(each.id) ? { ...each, id: rename(each.id) } : []));
  switch (card.kind) {
    case "approval":
    case "handling":
      return {
        ...card,
        ...(card.kind === "approval" && { approvers: people(card.approvers) }),
        holders: people(card.holders),
        fields: renameInForm(card.fields, rename),
        settings: renameInSettings(card.settings, rename),
      };
    case "copy":
      return { ...card, people: people(card.people) };
    case "condition": {
      const clause = (each: Clause): Clause => {
        const [name = "", ...members] = each.field.split(".");
        return rename(name) ? { ...each, field: [rename(name), ...members].join(".") } : blankClause;
      };
      const branches = card.branches.map((each) => ({ ...each, rule: each.rule.map((group) => group.map(clause)) }));
      return { ...card, branches };
    }
    case "delay":
      return "until" in card.wait ? { ...card, wait: { until: rename(card.wait.until) } } : card;
    case "call":
      return { ...card, inputs: card.inputs.map((input) => ({ ...input, source: rename(input.source) })) };
    case "component":
      return { ...card, settings: renameInTemplates(card.settings, rename) };
    case "parallel":
      return card;
  }
}

function renameInSettings(settings: StepSettings, rename: Rename): StepSettings {
  const guards = settings.guards?.flatMap((name) => rename(name) || []);
  return {
    ...settings,
    fields: settings.fields.flatMap((each) => (rename(each.name) ? { ...each, name: rename(each.name) } : [])),
    // With an empty list of guarded fields, votes would stand whatever changes.
    ...(guards && { guards: guards.length || !settings.guards?.length ? guards : undefined }),
  };
}

const quoted = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const expressions = new RegExp(String.raw`(?<!\\)[$#]\{(?:${quoted}|[^}'"])*\}`, "gsu");
/** Quotations, members and functions are matched only to be passed over. */
const words = new RegExp(String.raw`${quoted}|\.\s*[\p{L}\p{N}_]+|(\p{L}[\p{L}\p{N}_]*)(\s*(?::\w+)?\()?`, "gsu");

/** A deleted field stays in an expression, where the checks find it. A script's source is not JUEL. */
function renameInTemplates<Value>(value: Value, rename: Rename): Value {
  const inExpression = (text: string) =>
    text.replace(words, (whole, name?: string, call?: string) => (name && !call && rename(name)) || whole);
  return JSON.parse(
    JSON.stringify(value, (key, each) =>
      typeof each === "string" && key !== "source" ? each.replace(expressions, inExpression) : each,
    ),
  );
}

/** The fields that the engine requires whatever the form says, since an empty one would take another route. */
export function requiredByCards({ cards }: Design): Set<string> {
  const all = cardsIn(cards);
  const clauses = all.flatMap(branchesOf).flatMap(({ rule }) => rule.flat());
  const nameIn = ({ field }: Clause) => field.split(".")[0] ?? "";
  const names = new Set([
    ...clauses.filter(({ test }) => needsField(test)).map(nameIn),
    ...all.filter(({ kind }) => kind === "component" || kind === "delay").flatMap(namesUsedBy),
    ...all.filter(isStep).flatMap(({ holders }) => holders.flatMap((each) => (each.kind === "field" ? each.id : []))),
  ]);
  for (const clause of clauses) if (clause.test === "empty" || clause.test === "filled") names.delete(nameIn(clause));
  return names;
}

/** A product follows its factor to another currency, unless it had one of its own. */
export function withField(fields: FormField[], changed: FormField): FormField[] {
  const before = fields.find(({ name }) => name === changed.name);
  const follows = ({ product, currency }: FormField) =>
    product?.includes(changed.name) && currency && currency === before?.currency;
  return withKnownOptions(
    fields.map((each) => (each === before ? changed : follows(each) ? { ...each, currency: changed.currency } : each)),
  );
}
