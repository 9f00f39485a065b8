import { heldBy, inTemplate } from "./expressions.ts";
import type { Holding, Locals, Path, Reference, Visit } from "./reference.ts";
import { inScript } from "./scripts.ts";

// Walks the JSON of our extensions. A draft's may be half filled in, so whatever has another shape is left as it is.

/** Gives undefined to take the value out. */
type Edit = (value: unknown) => unknown;
type Members = Record<string, unknown>;

const isObject = (value: unknown): value is Members =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const textIn = (value: unknown) => (typeof value === "string" ? value : "");
const isEmpty = (value: unknown) => Array.isArray(value) && !value.length;

const text =
  (change: (text: string) => string | undefined): Edit =>
  (value) =>
    typeof value === "string" ? change(value) : value;

const each =
  (edit: Edit): Edit =>
  (value) =>
    Array.isArray(value) ? value.map(edit).filter((item) => item !== undefined) : value;

/** An object goes when its member `essential` does. */
const members =
  (editsFor: (object: Members) => Record<string, Edit>, essential?: string): Edit =>
  (value) => {
    if (!isObject(value)) return value;
    const edited = { ...value };
    for (const [key, edit] of Object.entries(editsFor(value))) if (key in value) edited[key] = edit(value[key]);
    return essential && essential in value && edited[essential] === undefined ? undefined : edited;
  };

/** A name below `parent`. */
const named = (visit: Visit, parent: Path, reference: Omit<Reference, "path">) =>
  text((name) => (name && visit({ ...reference, path: [...parent, name] })) ?? name);

const listed = (visit: Visit, parent: Path = [], more?: Partial<Reference>): Edit => {
  const edit = named(visit, parent, { role: "lists", ...more });
  return (value) => {
    const edited = edit(value);
    return edited === "" && value !== "" ? undefined : edited;
  };
};

function inFields(visit: Visit, parent: Path): Edit {
  return each(
    members(({ name, label, required, of, type }) => {
      const path = [...parent, textIn(name)];
      const within = { label: textIn(label) || textIn(name), isRequired: required === true };
      const sibling = listed(visit, parent, { within });
      const option = (labelled: Members) => ({ label: `${within.label} › ${textIn(labelled.label)}` });
      return {
        name: listed(visit, parent, { role: "declares", within }),
        options: each(
          members((it) => ({ value: listed(visit, path, { role: "declares", within: option(it) }) }), "value"),
        ),
        ...(type === "choice" && { initial: listed(visit, path, { within }) }),
        when: members(
          ({ field }) => ({ field: sibling, is: each(listed(visit, [...parent, textIn(field)], { within })) }),
          "field",
        ),
        product: each(sibling),
        of: named(visit, parent, { role: "lists", within }),
        column: named(visit, [textIn(of)], { role: "lists", within }),
        columns: inFields(visit, path),
      };
    }, "name"),
  );
}

export const inForm = (visit: Visit) => members(() => ({ fields: inFields(visit, []) }));

export const inStep = (visit: Visit) =>
  members(() => ({
    fields: each(members(() => ({ name: listed(visit) }), "name")),
    answers: each(members(({ name }) => ({ name: listed(visit), yes: each(listed(visit, [textIn(name)])) }), "name")),
    guards(names) {
      const kept = each(listed(visit))(names);
      // With an empty list of guarded fields, votes would stand whatever changes.
      return isEmpty(kept) && !isEmpty(names) ? undefined : kept;
    },
  }));

export const inShown = (visit: Visit) =>
  members(() => ({ variables: each(members(() => ({ name: listed(visit) }), "name")) }));

const kept = (visit: Visit, role: Reference["role"], copies?: Holding) =>
  text((name) => visit({ path: [name], role, copies }) || name);

export const inLogicFlow = (visit: Visit) => members(() => ({ outputs: each(kept(visit, "looks-up")) }));

export const inComponent = (visit: Visit, outer: Locals) =>
  members(({ type }) => {
    const locals = new Map(outer).set("idempotencyKey", undefined);
    const template = text((written) => inTemplate(written, locals, visit));
    const pairs = each(members(() => ({ value: template })));
    const input: Edit = (pair) => {
      const edited = members(() => ({ value: template }))(pair);
      if (isObject(pair)) locals.set(textIn(pair.name), heldBy(textIn(pair.value), locals));
      return edited;
    };
    // In the order that a component runs, since each input hides a name from what follows.
    return {
      skip: template,
      inputs: each(input),
      source: text((source) => inScript(source, locals, visit)),
      ...Object.fromEntries("statement url body to cc bcc subject text html".split(" ").map((key) => [key, template])),
      ...Object.fromEntries("values filters headers json".split(" ").map((key) => [key, pairs])),
      outputs(outputs) {
        if (type !== "assign") locals.set("result", undefined);
        return each(
          members(({ value }) => ({ value: template, name: kept(visit, "sets", heldBy(textIn(value), locals)) })),
        )(outputs);
      },
    };
  });
