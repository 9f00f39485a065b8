import { inTemplate } from "../../../authoring/references/expressions.ts";
import { keyOf, type Reference, refersTo } from "../../../authoring/references/reference.ts";
import { inScript } from "../../../authoring/references/scripts.ts";
import type { Placed } from "../../../authoring/references/walk.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { namesSetByModel, reservedNames } from "../../../engine/compile/infer/writes.ts";
import { type Finding, findingAt } from "../../../engine/model/finding.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { reachable } from "../../../engine/model/paths.ts";
import type { Registry } from "../../../engine/model/plugins.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import { attribute } from "../../../engine/xml/namespaces.ts";
import { declaredAmong, type KnownField, placeOf } from "./known-fields.ts";

interface Draft {
  model: ProcessModel;
  registry: Registry;
  references: Placed[];
  known: KnownField[];
}

const gives = ({ role }: Reference) => role === "declares" || role === "sets";
const place = (at: XmlElement) => ({ id: attribute(at, "id"), line: at.line });

function stillReads(at: XmlElement, subject: string, severity: Finding["severity"]): Finding {
  const message = `It still reads "${subject}", which has been deleted or renamed. Change it, or put the field back.`;
  return findingAt(place(at), { rule: "lost-field", severity, subject, message });
}

/** What still reads a field, a column or an option that the draft has lost. It would stop a request, or misroute it. */
export function findingsAboutLostFields(draft: Draft): Finding[] {
  const { model, registry, references, known } = draft;
  const present = new Set(declaredAmong(references).map(placeOf));
  const lost = new Map(known.filter((each) => !present.has(placeOf(each))).map((each) => [keyOf(each.path), each]));
  const givers = grouped(references.filter(gives), ({ path }) => keyOf(path));
  const readers = grouped(
    references.filter((each) => !gives(each) && each.role !== "lists"),
    ({ path }) => path[0],
  );
  const [bound, setOutside] = [readsOfBindings(model), namesSetByModel(model, registry)];
  const setters = grouped(
    references.filter(({ role }) => role === "sets"),
    ({ at }) => at,
  );
  /** What a step sets after reading the field may have the field's columns or options, or others of the same names. */
  const derivedFrom = (name: string) => {
    const names = new Set([name]);
    for (const each of names)
      for (const at of new Set(readers.get(each)?.map(({ at }) => at)))
        for (const { path } of setters.get(at) ?? []) names.add(path[0] ?? "");
    return [...names].slice(1);
  };

  const findings = [...lost.values()].flatMap(({ path, label }) => {
    const [name = ""] = path;
    const others = givers.get(keyOf(path)) ?? [];
    if (path.length > 1 && (others.length || !givers.has(keyOf(path.slice(0, -1))))) return [];
    const subject = label === path.at(-1) ? label : `${label} (${path.at(-1)})`;
    // A worker, a message or a plugin may have taken over from the field.
    const mayBeSet = path.length === 1 && !others.length && setOutside.has(name);
    const isGiven = givenAt(model, others);
    const inFile = [...(readers.get(name) ?? []), ...(readers.get(undefined) ?? [])]
      .filter((reader) => refersTo(reader, path) && !isGiven(reader.at))
      .map(({ at }) => stillReads(at, subject, mayBeSet ? "warning" : "error"));
    const inDerived = (path.length > 1 ? derivedFrom(name) : [])
      .flatMap((derived) => (readers.get(derived) ?? []).filter((each) => refersTo(each, path.with(0, derived))))
      .map(({ at }) => stillReads(at, subject, "warning"));
    const inBindings = bound
      .filter((reader) => !others.length && refersTo(reader, path))
      .map(({ at, role }) => {
        const message = `Its binding still reads "${subject}", which has been deleted or renamed. Put the field back, or first change the binding on the process's page, so that it can do without.`;
        const severity = role === "reads" && !mayBeSet ? "error" : "warning";
        return findingAt(at, { rule: "lost-field-bound", severity, subject, message });
      });
    return [...inDerived, ...inFile, ...inBindings];
  });
  return [...new Map([...findings, ...unsetInScripts(draft, setOutside)].map((each) => [each.message, each])).values()];
}

/** Whether a request can have passed one of the elements that ask for the variable or set it. */
function givenAt(model: ProcessModel, givers: Placed[]): (reader: XmlElement) => boolean {
  const nodeAt = (at: XmlElement) => model.nodes.get(attribute(at, "sourceRef") ?? attribute(at, "id") ?? "");
  const reaches = givers.map((giver) => {
    const node = nodeAt(giver.at);
    return { giver, nodes: node && reachable(model, node, () => true) };
  });
  return (reader) =>
    reaches.some(({ giver, nodes }) => {
      const node = nodeAt(reader);
      // `setVariable("amount", amount * 2)` needs the field as much as any other script does.
      if (giver.at === reader) return giver.role === "declares";
      return !node || !nodes || nodes.has(node);
    });
}

/** A binding is not in the file, so no rename reaches it. */
function readsOfBindings(model: ProcessModel) {
  return model.hostCode.flatMap(({ binding, uses }) => {
    const found: Reference[] = [];
    const note = (reference: Reference) => void found.push(reference);
    if (binding?.kind === "script") inScript(binding.source, new Map(), note);
    if (binding?.kind === "expression") inTemplate(binding.expression, new Map(), note);
    const at = model.nodes.get(uses[0]?.elementId ?? "") ?? model;
    return found.filter((each) => !gives(each)).map((each) => ({ ...each, at }));
  });
}

const sandboxHelpers = ["start", "print", "console", "org"];

/** The compiler's `unset-variable` sees a script's look-ups, and not its bare names. */
function unsetInScripts({ model, references, known }: Draft, setOutside: Set<string>): Finding[] {
  if (!model.start?.declaresForm) return [];
  const given = [...references.filter(gives), ...known].map(({ path }) => path[0]);
  const onForm = model.start.form.map(({ name }) => name);
  const names = new Set([...given, ...onForm, ...setOutside, ...reservedNames(model), ...sandboxHelpers]);
  return references.flatMap(({ isInScript, role, path: [name = ""], at }) => {
    if (!isInScript || role !== "reads" || names.has(name)) return [];
    const message = `It reads the variable "${name}", which no form asks for and nothing here sets. Add a field for it, or mend its spelling.`;
    return findingAt(place(at), { rule: "unset-variable", severity: "warning", subject: name, message });
  });
}
