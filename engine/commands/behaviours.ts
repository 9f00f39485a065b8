import { enterTask } from "../approvals/copy.ts";
import { enterUserTask } from "../approvals/user-task.ts";
import { enterCall } from "../elements/call-activity.ts";
import { enterCatch, enterEventGateway } from "../elements/catch-event.ts";
import { enterComplexGateway } from "../elements/complex-gateway.ts";
import { enterInclusiveGateway, enterParallelGateway } from "../elements/joins.ts";
import { enterServiceTask } from "../elements/service-task.ts";
import { enterSubProcess } from "../elements/subprocess.ts";
import { enterEndEvent, enterThrow } from "../elements/throw-event.ts";
import type { FlowNode, NodeOf } from "../model/graph.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

/** What a node does once a token has entered it: plan to leave, or leave the token waiting. */
type Behaviour<Node> = (run: Run, token: Token, node: Node) => void | Promise<void>;

export function behaviourOf(node: FlowNode): Behaviour<FlowNode> {
  const behaviours: { [Type in FlowNode["type"]]: Behaviour<NodeOf<Type>> } = {
    startEvent: planLeave,
    endEvent: enterEndEvent,
    intermediateCatchEvent: enterCatch,
    intermediateThrowEvent: enterThrow,
    boundaryEvent: planLeave,
    serviceTask: enterServiceTask,
    sendTask: enterServiceTask,
    scriptTask: enterServiceTask,
    businessRuleTask: enterServiceTask,
    receiveTask: enterCatch,
    task: enterTask,
    manualTask: enterTask,
    userTask: enterUserTask,
    subProcess: enterSubProcess,
    callActivity: enterCall,
    // All that it does is in its choice of flow.
    exclusiveGateway: planLeave,
    parallelGateway: enterParallelGateway,
    inclusiveGateway: enterInclusiveGateway,
    complexGateway: enterComplexGateway,
    eventBasedGateway: enterEventGateway,
  };
  return behaviours[node.type] as Behaviour<FlowNode>;
}
