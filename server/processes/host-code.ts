import type { Named } from "../../engine/base/named.ts";
import { remembered } from "../../engine/base/remembered.ts";
import {
  type Binding,
  type HostCode,
  type HostPlace,
  type HostUse,
  kindsOf,
  namesRouteField,
  pluginsFor,
  runsAsWritten,
  takesOnePerson,
} from "../../engine/model/bindings.ts";
import type { ProcessModel, UserTask } from "../../engine/model/graph.ts";
import { readsIn } from "../../engine/model/reads.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Context } from "../platform/context.ts";
import { askedByModel } from "./rule-view.ts";

export interface HostCodeView {
  name: string;
  /** The name stands for a step's holder, not for code. Unbound, the process can start, and the step needs an owner. */
  isOptional: boolean;
  isBound: boolean;
  /** It is JavaScript, or an HTTP or mail task, that needs no binding. */
  runsAsWritten: boolean;
  binding: Binding | null;
  kinds: Binding["kind"][];
  plugins: string[];
  /** It ends or counts a step with several approvers, so doing nothing would lose their votes. */
  countsVotes: boolean;
  takesOnePerson: boolean;
  /** Those whom its binding names. */
  people: Named[];
  uses: (Omit<HostUse, "place" | "fork" | "original"> & {
    place: Exclude<HostPlace, "field">;
    element: string;
    fork?: { flowId: string; leadsTo: string; condition?: string }[];
  })[];
}

/** All of a model's host code, and the steps that name nobody who is known here. */
export async function hostCodeOf(context: Context, tenant: string, model: ProcessModel): Promise<HostCodeView[]> {
  const views: HostCodeView[] = [];
  for (const code of model.hostCode.filter(({ name }) => !namesRouteField(name))) {
    const { name, isBound, binding, uses } = code;
    const isOptional = uses.every(({ place }) => place === "holder");
    if (isOptional && !binding && (!model.executable || (await reachesSomeone(context, tenant, model, code)))) continue;
    const kinds = kindsOf(code);
    const ids = peopleIn(binding);
    views.push({
      name,
      isOptional,
      kinds,
      isBound: isOptional ? Boolean(binding) : isBound,
      runsAsWritten: uses.every((use) => use.isBuiltIn || runsAsWritten(use)),
      binding: binding ?? null,
      plugins: pluginsFor(code, context.engine.registry),
      countsVotes: kinds.includes("policy") && uses.some(({ elementId }) => model.nodes.get(elementId)?.multiInstance),
      takesOnePerson: uses.some(takesOnePerson),
      people: ids.length ? ids.map(await peopleNamed(context, tenant, ids)) : [],
      uses: uses.map(({ place, fork, original, ...use }) => ({
        ...use,
        place: place as Exclude<HostPlace, "field">,
        element: elementName(model, use.elementId),
        fork: fork?.map(({ targetId, ...way }) => ({ ...way, leadsTo: elementName(model, targetId) })),
      })),
    });
  }
  return views;
}

/** A plugin's settings can name people too, so every text in them is looked up. */
function peopleIn(binding: Binding | undefined): string[] {
  if (binding?.kind === "people") return binding.people;
  const settings = binding?.kind === "policy" ? Object.values(binding.settings).flat() : [];
  return settings.filter((value) => typeof value === "string");
}

async function reachesSomeone(context: Context, tenant: string, model: ProcessModel, { uses }: HostCode) {
  for (const step of uses.map(({ elementId }) => model.nodes.get(elementId))) {
    if (step?.type !== "userTask" || isOverwrittenByAnswer(step)) return false;
    const asked = await askedByModel(context, tenant, model, step);
    if (!asked.some((each) => !("known" in each) || each.known)) return false;
  }
  return true;
}

/** Whether a step's answer overwrites the variable that names its assignee, who is then found only the first time. */
const isOverwrittenByAnswer = ({ assignee, outcome }: UserTask) =>
  assignee && readsIn({ expression: assignee, role: "assignee" }).some(({ name }) => name === outcome?.variable);

const flowsById = remembered(({ flows }: ProcessModel) => new Map(flows.map((flow) => [flow.id, flow])));

function elementName(model: ProcessModel, id: string): string {
  const flow = flowsById(model).get(id);
  if (flow) return `${flow.name ?? elementName(model, flow.source.id)} → ${elementName(model, flow.target.id)}`;
  return (id === model.id ? model : model.nodes.get(id))?.name ?? id;
}
