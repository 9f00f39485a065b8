import { z } from "zod";
import { type Reading, readDefinitions } from "../../../engine/compile/read/definitions.ts";
import { latestBindings } from "../../../engine/host.ts";
import { chosenFieldOf } from "../../../engine/model/chosen-approvers.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { chosenTenant, requireOperator, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, tenantName } from "../../platform/input.ts";
import { findingsAboutConnectors } from "../connector-findings.ts";
import { findingsAboutPeople, type Starters } from "../people-findings.ts";
import { fieldsOf } from "../rule-view.ts";
import { findingsAboutScripts } from "../script-findings.ts";
import { accessOf } from "./access.ts";
import { withCardProblems } from "./card-findings.ts";
import { asUnfinished, withNames } from "./draft-findings.ts";
import { bytesOf } from "./file.ts";
import { type Draft, findDraft } from "./find.ts";

export interface Checked {
  findings: Finding[];
  unbound: string[];
}

/** As it would be read once published: with the bindings that it inherits. `only` keeps other processes' out of it. */
async function readFile({ sql, engine: { registry } }: Context, tenant: string, bytes: Uint8Array, only?: string) {
  const bare = readDefinitions(bytes, registry);
  const keys = bare.processes.flatMap(({ model }) =>
    model.hostCode.length && model.id === (only ?? model.id) ? model.id : [],
  );
  const bindings = keys.length ? await latestBindings(sql, tenant, keys) : undefined;
  return bindings?.size ? readDefinitions(bytes, registry, bindings) : bare;
}

/** `model` is the process that the draft is of. */
export async function readDraft(context: Context, { tenant, xml, process }: Draft) {
  const reading = await readFile(context, tenant, bytesOf(xml), process?.key);
  const models = reading.processes.map(({ model }) => model);
  const model = process
    ? models.find(({ id }) => id === process.key)
    : (models.find(({ executable }) => executable) ?? models[0]);
  return { ...reading, model };
}

async function checked(context: Context, tenant: string, reading: Reading, starters?: Starters): Promise<Checked> {
  const models = reading.processes.map(({ model }) => model);
  const findings = [
    ...reading.findings,
    ...models.flatMap((model) => findingsAboutConnectors(context.engine.connectors, model)),
  ];
  for (const model of models)
    findings.push(
      ...(await findingsAboutPeople(context, tenant, model, starters)),
      ...(await findingsAboutScripts(model)),
    );
  return { findings, unbound: [...new Set(models.flatMap(({ unbound }) => unbound))] };
}

/** Declared in any way, or inferred. `step` is the one that asks for it, unless the start form does. */
function fieldChoices(model: ProcessModel) {
  const steps = userTasksOf(model);
  const chosen = steps.map(chosenFieldOf);
  return fieldsOf(model).map((field) => {
    const { name, label, type, editable } = field;
    const step = steps.find(({ form }) => form.includes(field))?.id;
    const holdsPeople = (type === "person" || type === "people") && !chosen.includes(name);
    return { name, label, step, holdsPeople, mayEdit: editable && !step };
  });
}

export type DraftCheck = Awaited<ReturnType<typeof checkProcessDraft>>;

export async function checkProcessDraft(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  const reading = await readDraft(context, draft);
  const findings = withNames(draft.xml, await withCardProblems(context, draft, reading.findings)).map(asUnfinished);
  const others = draft.process ? reading.processes.filter(({ model }) => model !== reading.model) : [];
  return {
    ...(await checked(context, draft.tenant, { ...reading, findings }, accessOf(draft))),
    revision: draft.revision,
    name: draft.name,
    latestVersion: draft.process?.latestVersion ?? null,
    fields: reading.model ? fieldChoices(reading.model) : [],
    /** The steps that have a policy, by whatever means. */
    countedSteps: (reading.model ? userTasksOf(reading.model) : []).flatMap(({ id, countersign }) =>
      countersign
        ? { step: id, policy: countersign.policy, settings: { people: countersign.rule?.designated ?? [] } }
        : [],
    ),
    /** The file's other processes, which this draft does not publish. */
    leftOut: others.filter(({ model }) => model.executable).map(({ model }) => model.name ?? model.id),
  };
}

const checking = z.object({ bytes: z.instanceof(Uint8Array), tenant: tenantName.optional() });

/** What publishing this file would find. Nothing is stored. */
export async function checkFile(context: Context, viewer: Viewer, input: z.input<typeof checking>): Promise<Checked> {
  requireOperator(viewer);
  const { bytes, ...asked } = parseInput(checking, input);
  const tenant = chosenTenant(viewer, asked.tenant);
  return checked(context, tenant, await readFile(context, tenant, bytes));
}
