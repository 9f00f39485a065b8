import { passesRejection } from "../elements/call-activity.ts";
import { callsOutside } from "../model/component.ts";
import { componentOf, type FlowNode, type ProcessModel, triggerOf, type UserTask } from "../model/graph.ts";
import { reachable } from "../model/paths.ts";
import { doesSomething, isAskedFor, routesAlike, takesOwnWay } from "../model/rejections.ts";
import { namesReadAt } from "../model/steering.ts";
import { roundsInDoubt } from "../runtime/doubts.ts";
import type { Run } from "../runtime/run.ts";
import { rejectRequest } from "../runtime/settle.ts";
import type { StepRound, Token } from "../runtime/state.ts";

// A rejection that the model takes no notice of ends the request, before any work is done as if the step had accepted.
// Whether it does can depend on the route and on who called the process, so it is watched as its path goes on.

/** The variables in which a step's verdict can be read. */
const verdictNames = ({ countersign, outcome }: UserTask) =>
  [countersign ? "nextSeqId" : [], outcome?.variable ?? []].flat();

const mentions = (model: ProcessModel, node: FlowNode, names: string[]) =>
  namesReadAt(model, node)?.some((name) => names.includes(name)) ?? false;

/** A mail or a call that quotes the verdict only tells someone. */
const heeds = (model: ProcessModel, node: FlowNode, names: string[]) =>
  mentions(model, node, names) && !callsOutside(componentOf(node));

/** For a step that has just rejected. `isAdvice` where the model says that its rejection ends nothing. */
export function watchRejection(run: Run, token: Token, step: UserTask, round: StepRound, isAdvice: boolean): void {
  const model = run.modelOf(token);
  if (!isAdvice || takesOwnWay(model, step)) round.defersChanges = true;
  if (isAdvice) return;
  if (step.countersign && routesAlike(model, step)) {
    round.unheeded = "regardless";
    return;
  }
  const names = verdictNames(step);
  const around = run.tokens.lineOf(token).slice(0, -1);
  const listens = (node: FlowNode) => triggerOf(node)?.kind === "conditional" && heeds(model, node, names);
  const isHeeded =
    isAskedFor(model, step) ||
    [...model.nodes.values()].some(listens) ||
    around.some((each) =>
      each.process ? passesRejection(run, each) : heeds(run.modelOf(each), run.nodeOf(each), names),
    );
  // With no policy, a worker or a plugin is often what reads the answer.
  if (!isHeeded) round.unheeded = step.countersign ? "unless-read" : "if-overwritten";
}

/** For a token that is about to enter a node. Returns whether that ended the request. */
export async function upholdsRejection(run: Run, token: Token, node: FlowNode): Promise<boolean> {
  const round = roundsInDoubt(run, token).find((each) => each.unheeded && isIgnored(run, token, node, each));
  if (!round) return false;
  run.record({ type: "rejection-upheld", element: round.step }, token);
  await rejectRequest(run);
  return true;
}

function isIgnored(run: Run, token: Token, node: FlowNode, round: StepRound): boolean {
  const model = run.modelOf(token);
  const namesAt = ({ verdicts = [] }: Token) =>
    verdicts.flatMap((each) =>
      each.step === round.step && each.round === round.round && each.verdict && !each.replaced ? each.name : [],
    );
  const overwrites = (each: FlowNode, names: string[]) =>
    each.type === "userTask" && verdictNames(each).some((name) => names.includes(name));
  const names = namesAt(token);
  if (round.unheeded !== "regardless" && !overwrites(node, names) && heeds(model, node, names)) {
    round.unheeded = undefined;
    return false;
  }
  if (round.unheeded === "if-overwritten") return node.id !== round.step && overwrites(node, names);

  const willHeed = (carrier: Token) => {
    const [own, held] = [run.modelOf(carrier), namesAt(carrier)];
    const ahead = reachable(own, run.nodeOf(carrier), (each) => !overwrites(each, held));
    return [...ahead].some((each) => !overwrites(each, held) && heeds(own, each, held));
  };
  const carriers = run.tokens.all().filter((each) => !each.process && namesAt(each).length);
  if (round.unheeded === "unless-read" && carriers.some(willHeed)) return false;
  const next = [...reachable(model, node, (each) => !doesSomething(each))].filter(doesSomething);
  // Asking the same step again is no work that an acceptance would have led to.
  const isWork = (each: FlowNode) => each.id !== round.step && !(componentOf(each) && mentions(model, each, names));
  return next.length > 0 && next.every(isWork);
}
