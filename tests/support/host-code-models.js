// Models in the shapes that hand-written approval files have.
import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  executionListener,
  extensions,
  flow,
  loop,
  start,
  userTask,
} from "./models.js";

export const namedFlow = (name, ...rest) => flow(...rest).replace("<sequenceFlow", `<sequenceFlow name="${name}"`);

/** The bean `countVotes` adds up `yeses`, which the gateway holds against the number of voters. */
export function countedByHand(process, ...more) {
  const reset = extensions(executionListener("take", "${execution.setVariable('yeses', 0)}"));
  const counter = element("flowable:taskListener", { event: "complete", delegateExpression: "${countVotes}" });
  return bpmn(
    process,
    more,
    start(),
    userTask("vote", "${user}", { name: "Committee" }, extensions(counter), loop("users")),
    ...[exclusive("gate"), userTask("pay", "clerk", { name: "Pay" }), end()],
    userTask("rework", "${initiator}", { name: "Rework" }),
    ...[flow("start", "vote", undefined, reset), chain("vote", "gate"), chain("pay", "end")],
    flow("gate", "pay", "${yeses == users.size()}"),
    flow("gate", "rework", "${yeses < users.size()}"),
    namedFlow("Ask again", "rework", "vote", "${pass}", reset),
    namedFlow("Give up", "rework", "end", "${!pass}"),
  );
}

/** One number carries Ana's yes or no, and then the requester's wish to try again. */
export const resubmitting = (process) =>
  bpmn(
    process,
    ...[start(), userTask("check", "ana"), userTask("rework", "${initiator}"), end(), chain("start", "check")],
    namedFlow("是", "check", "end", "${pass == 1}"),
    namedFlow("否", "check", "rework", "${pass == 0}"),
    namedFlow("是", "rework", "check", "${pass == 1}"),
    namedFlow("否", "rework", "end", "${pass == 0}"),
  );
