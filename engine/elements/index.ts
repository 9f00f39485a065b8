import type { FlowNode, NodeOf } from "../model/graph.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { listenFor } from "./catch-event.ts";
import { enterEndEvent } from "./end-event.ts";
import { enterParallelGateway } from "./parallel-gateway.ts";
import { enterServiceTask } from "./service-task.ts";
import { enterUserTask } from "./user-task.ts";

/** What a node does once a token has entered it: plan to leave, or leave the token waiting. */
type Behaviour<Node> = (run: Run, token: Token, node: Node) => void | Promise<void>;

export function behaviourOf(node: FlowNode): Behaviour<FlowNode> {
  const behaviours: { [Type in FlowNode["type"]]: Behaviour<NodeOf<Type>> } = {
    startEvent: planLeave,
    endEvent: enterEndEvent,
    intermediateCatchEvent: listenFor,
    boundaryEvent: planLeave,
    serviceTask: enterServiceTask,
    task: planLeave,
    manualTask: planLeave,
    userTask: enterUserTask,
    // All that it does is in its choice of flow.
    exclusiveGateway: planLeave,
    parallelGateway: enterParallelGateway,
  };
  return behaviours[node.type] as Behaviour<FlowNode>;
}
