import { limits } from "../../base/limits.ts";
import { itemsInJson } from "../../base/read-json.ts";
import { Refusal } from "../../base/refusal.ts";
import { analysing, count, TooLarge, withinLimits } from "../../model/analysis.ts";
import type { Bindings } from "../../model/bindings.ts";
import { askForChosenApprovers } from "../../model/chosen-approvers.ts";
import { dialectOf } from "../../model/dialect.ts";
import { syntaxOf } from "../../model/expressions-of.ts";
import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { descendants, parseXml, type XmlElement, XmlError, type XmlOptions } from "../../xml/document.ts";
import { attribute, children, namespaces, vendorAttribute } from "../../xml/namespaces.ts";
import { checks, structureChecks } from "../checks/index.ts";
import { inferForms } from "../infer/infer.ts";
import { settleRouteFields } from "../infer/route-fields.ts";
import { applyStepAccess } from "../infer/step-access.ts";
import { applyStepBindings, ignoresVerdict } from "./bound-steps.ts";
import { HostCodeReader } from "./host-code.ts";
import { readProcess } from "./process.ts";
import { Reader } from "./reader.ts";

export interface Reading {
  processes: { model: ProcessModel; findings: Finding[] }[];
  /** Those of the file and of all its processes. */
  findings: Finding[];
}

/** Reads a BPMN file, with each process's bindings. A fault in it is a finding, so this throws only past the size limit. */
export function readDefinitions(
  bytes: Uint8Array,
  registry: Registry,
  bindings: Map<string, Bindings> = new Map(),
  options: XmlOptions = {},
): Reading {
  if (bytes.length > limits.modelBytes) {
    const megabytes = limits.modelBytes / 2 ** 20;
    throw new Refusal("too-large", `A BPMN file can have at most ${megabytes} MB.`, { megabytes });
  }
  let root: XmlElement;
  try {
    root = parseXml(bytes, options).root;
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const { rule, line, message } = error;
    return { processes: [], findings: [findingAt({ line }, { rule, severity: "error", message, subject: message })] };
  }

  const findings: Finding[] = [];
  const reader = new Reader(
    {
      registry,
      root,
      dialect: dialectOf(root, root),
      findings,
      hostCode: new HostCodeReader(registry, new Map(), root),
    },
    undefined,
  );
  if (root.name !== "definitions" || root.uri !== namespaces.bpmn) {
    const message = `This is not a BPMN 2.0 file: it starts with <${root.tag}>, not <definitions> in ${namespaces.bpmn}.`;
    reader.error("not-bpmn", root, root.tag, message);
    return { processes: [], findings };
  }
  if (!options.isStored) checkOurJson(reader, root);
  if (findings.length) return { processes: [], findings };
  checkIds(reader, root);
  checkSignals(reader, root);
  const compileAll = () =>
    children(root, "process").map((process) =>
      compile(registry, root, process, bindings.get(attribute(process, "id") ?? "") ?? new Map()),
    );
  let processes: Reading["processes"];
  try {
    processes = options.isStored ? compileAll() : withinLimits(compileAll);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    const message = `${error.message}, counting any files that are sent with it. Split it into processes that call each other, and publish them one by one.`;
    reader.error("too-large", root, root.tag, message);
    return { processes: [], findings };
  }
  if (!processes.length) reader.error("no-process", root, "process", "The file has no <process>.");
  const all = [...findings, ...processes.flatMap((process) => process.findings)];
  return { processes, findings: all.sort((a, b) => a.line - b.line) };
}

function compile(
  registry: Registry,
  root: XmlElement,
  process: XmlElement,
  bindings: Bindings,
): Reading["processes"][number] {
  count("modelNodes", 1);
  const findings: Finding[] = [];
  const hostCode = new HostCodeReader(registry, bindings, process);
  const reader = new Reader(
    { registry, root, dialect: dialectOf(root, process), findings, hostCode },
    attribute(process, "id"),
  );
  const model = readProcess(reader, process);
  applyStepBindings(reader, process, model);
  return analysing(() => completed(reader, model, bindings));
}

/** Infers what the file leaves unsaid, and checks the whole. */
function completed(reader: Reader, model: ProcessModel, bindings: Bindings): Reading["processes"][number] {
  const { registry, hostCode, findings } = reader;
  const inferred = inferForms(model, registry);
  askForChosenApprovers(model);
  applyStepAccess(reader, model);
  const steps = userTasksOf(model);
  const lackingPolicies = steps.flatMap(({ countersign }) =>
    countersign && !registry.policies.has(countersign.policy) ? countersign.policy : [],
  );
  model.hostCode = [...hostCode.found, ...settleRouteFields(model, inferred, bindings)];
  for (const code of model.hostCode) code.isBound &&= !ignoresVerdict(model, registry, code);
  model.unbound = [
    ...new Set([
      ...hostCode.found.filter(({ isBound }) => !isBound).map(({ listedAs }) => listedAs),
      ...lackingPolicies,
    ]),
  ];

  model.needsManager = syntaxOf(model).some(
    (syntax) => syntax.kind === "function" && syntax.name === "countersign:manager",
  );
  // A graph with pieces missing would draw false findings.
  for (const stage of [structureChecks, checks]) {
    if (!findings.some(({ severity }) => severity === "error"))
      for (const finding of stage.flatMap((check) => check(model, registry))) findings.push(finding);
  }
  if (model.executable) return { model, findings };
  // A pool that is only drawn must not stop the process beside it.
  reader.warn("not-executable", model, model.id, 'It is marked isExecutable="false": it is stored, but cannot start.');
  return { model, findings: findings.map((finding) => ({ ...finding, severity: "warning" })) };
}

/** The limits on a JSON body hold for the JSON in our extensions too. */
function checkOurJson(reader: Reader, root: XmlElement): void {
  const longNumber = new RegExp(`"(?:min|max|atLeast)"\\s*:\\s*"[-.\\d]{${limits.numberDigits + 3}}`);
  for (const element of descendants(root).filter(({ uri }) => uri === namespaces.countersign)) {
    const refuse = (what: string) => reader.error("too-large", element, element.tag, `<${element.tag}> has ${what}.`);
    if (itemsInJson(element.text) > limits.jsonItems)
      refuse(`more than ${limits.jsonItems} items in its lists and maps`);
    else if (longNumber.test(element.text)) refuse(`a number of more than ${limits.numberDigits} digits`);
  }
}

function checkIds(reader: Reader, root: XmlElement): void {
  const lines = new Map<string, number>();
  for (const element of descendants(root).filter(({ uri }) => uri === namespaces.bpmn)) {
    const id = attribute(element, "id");
    if (id === undefined) continue;
    const first = lines.get(id);
    if (first) reader.for(id).error("duplicate-id", element, `${first}`, `This id is already used on line ${first}.`);
    if (id.length > limits.idLength) {
      reader.error("invalid-attribute", element, "id", `An id can have at most ${limits.idLength} characters.`);
    }
    lines.set(id, first ?? element.line);
  }
}

function checkSignals(reader: Reader, root: XmlElement): void {
  const names = new Set<string>();
  for (const signal of children(root, "signal")) {
    const [name, scope = "global"] = [attribute(signal, "name"), vendorAttribute(signal, "scope")];
    const fail = (subject: string, message: string) =>
      reader.for(attribute(signal, "id")).error("invalid-attribute", signal, subject, message);
    if (!attribute(signal, "id")) fail("id", "A signal needs an id.");
    if (!name) fail("name", "A signal needs a name.");
    else if (names.has(name)) fail("name", `Another signal is named "${name}" too.`);
    else names.add(name);
    if (scope !== "global" && scope !== "processInstance")
      fail("scope", `The scope "${scope}" is not global or processInstance.`);
  }
}
