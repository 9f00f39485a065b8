import { grouped } from "../base/grouped.ts";
import { remembered } from "../base/remembered.ts";
import { chosenFieldOf } from "../model/chosen-approvers.ts";
import type { FlowNode, PlainTask, ProcessModel, UserTask } from "../model/graph.ts";
import { idsInValue, namingsIn } from "../model/namings.ts";
import { nextInScope, reachable } from "../model/paths.ts";
import { readsOf } from "../model/reads.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { type StepPlace, successorAt } from "./successors.ts";

export interface LaterStep {
  node: UserTask | PlainTask;
  place: StepPlace;
  /** One of the process instance that it is in. */
  token: Token;
  /** By name or by the request's data. Members of groups and superiors are the directory's to say. */
  people: string[];
}

/** The steps and copy cards that a request may yet reach, whatever its conditions say, with the people whom they name. */
export function laterStepsOf(run: Run): LaterStep[] {
  const tokens = run.tokens.all().filter(({ process }) => !process);
  return [...grouped(tokens, (token) => run.placeOf(token).instanceId).values()].flatMap((here) => {
    const [token] = here;
    if (!token) return [];
    const model = run.modelOf(token);
    const { definitionId } = run.placeOf(token);
    const scopes = here.map((each) => new Scope(run, each));
    const ahead = reachable(
      model,
      here.flatMap((each) => nextFrom(run, each)),
      () => true,
    );
    return [...ahead].flatMap((node) => {
      if (node.type !== "userTask" && !("copy" in node)) return [];
      const place = { definitionId, step: node.id };
      const people = namedAt(model, node, scopes).map((person) => successorAt(run, place, person));
      return { node, place, token, people };
    });
  });
}

/** Whom a node names, with the data that these scopes see. */
export function namedAt(model: ProcessModel, node: FlowNode, scopes: Scope[]): string[] {
  const { written = [], variables = [] } = peopleSourcesIn(model).get(node) ?? {};
  const given = variables.flatMap((name) => scopes.flatMap((scope) => idsInValue(scope.get(name)?.value)));
  return [...new Set([...written, ...given])];
}

function nextFrom(run: Run, token: Token): FlowNode[] {
  const [model, node] = [run.modelOf(token), run.nodeOf(token)];
  if (model.start && node === resubmissionOf(model)) return [model.start];
  // The seats of a round are all made as it opens. A plain loop makes each instance when its turn comes.
  const hasTurnsLeft = node.multiInstance?.sequential && !("countersign" in node && node.countersign);
  return !token.entered || hasTurnsLeft ? [node] : nextInScope(model, node);
}

/** For each node, the ids that the model gives it and the variables that it takes people from. */
const peopleSourcesIn = remembered((model: ProcessModel) => {
  const sources = new Map<FlowNode, { written: string[]; variables: string[] }>();
  const add = (node: FlowNode, list: "written" | "variables", text: string): void => {
    // A subprocess's list of people is for the steps inside it that name nobody themselves.
    if (node.type === "subProcess") {
      for (const child of node.children)
        if (child.type !== "userTask" || child.assignee?.fixedText === undefined) add(child, list, text);
      return;
    }
    const found = sources.get(node) ?? { written: [], variables: [] };
    found[list].push(text);
    sources.set(node, found);
  };
  for (const { node, person, as } of namingsIn(model))
    if (as !== "power" && as !== "initial") add(node, "written", person);
  for (const { node, name, use } of readsOf(model))
    if (node && (use === "person" || use === "people")) add(node, "variables", name);
  for (const node of model.nodes.values()) {
    const listed = node.type === "userTask" ? node.countersign?.approvers : "copy" in node ? node.copy : [];
    for (const source of listed ?? []) {
      if (source.kind === "chosen") add(node, "variables", chosenFieldOf(node));
      if (source.kind === "field") add(node, "variables", source.id);
    }
  }
  return sources;
});
