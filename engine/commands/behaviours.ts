import { countersignStep } from "../approvals/open-round.ts";
import { outdateRounds } from "../approvals/outdated.ts";
import { plainTask } from "../approvals/plain-task.ts";
import { plainVotes } from "../approvals/plain-votes.ts";
import { followData, reroutesAhead } from "../approvals/reroute.ts";
import { upholdsRejection } from "../approvals/unheeded.ts";
import { userTask } from "../approvals/user-task.ts";
import { refreshOverviews } from "../elements/aggregation.ts";
import { callActivity, calledProcess } from "../elements/call-activity.ts";
import { catchEvent, eventBasedGateway } from "../elements/catch-event.ts";
import { reopenedScope } from "../elements/compensation.ts";
import { complexGateway } from "../elements/complex-gateway.ts";
import { exclusiveGateway, inclusiveGateway, parallelGateway, releaseJoins } from "../elements/gateways.ts";
import { asInstance, loopBody } from "../elements/multi-instance.ts";
import { serviceTask } from "../elements/service-task.ts";
import { rootProcess, subProcess } from "../elements/subprocess.ts";
import { asEndEvent, endEvent, throwEvent } from "../elements/throw-event.ts";
import { componentTask } from "../logic/component.ts";
import type { FlowNode, NodeOf } from "../model/graph.ts";
import { componentOf } from "../model/graph.ts";
import type { Behaviour, Behaviours } from "../runtime/behaviour.ts";
import { isBody } from "../runtime/lifecycle.ts";

const byType: { [Type in FlowNode["type"]]: Behaviour<NodeOf<Type>> } = {
  startEvent: {},
  boundaryEvent: {},
  endEvent,
  intermediateCatchEvent: catchEvent,
  intermediateThrowEvent: throwEvent,
  serviceTask,
  sendTask: serviceTask,
  scriptTask: serviceTask,
  businessRuleTask: serviceTask,
  receiveTask: catchEvent,
  task: plainTask,
  manualTask: plainTask,
  userTask,
  subProcess,
  callActivity,
  exclusiveGateway,
  parallelGateway,
  inclusiveGateway,
  complexGateway,
  eventBasedGateway,
};

const componentEnd = asEndEvent(componentTask);

/** An event can send its message with a mail or HTTP component. */
function ownBehaviour(node: FlowNode): Behaviour {
  if (!componentOf(node)) return byType[node.type];
  return node.type === "endEvent" ? componentEnd : componentTask;
}

/** Every element that the engine runs, as the kernel is handed them. */
export const behaviours: Behaviours = {
  of(run, token) {
    if (token.process) return token === run.tokens.root ? rootProcess : calledProcess;
    if (token.undoing) return reopenedScope;
    const node = run.nodeOf(token);
    if (node.type === "userTask" && node.countersign) return countersignStep;
    if (isBody(token, node)) return node.type === "userTask" ? plainVotes : loopBody;
    const own = ownBehaviour(node);
    return token.index === undefined ? own : asInstance(own);
  },
  dataRevised: (run) => outdateRounds(run),
  followData,
  turnsAway: async (run, token, node) => (await upholdsRejection(run, token, node)) || reroutesAhead(run, token, node),
  releaseJoins,
  cameToRest: refreshOverviews,
};
