import type { Finding } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { compensation } from "./compensation.ts";
import { completionIsNoVerdict } from "./completion-is-no-verdict.ts";
import { conditionBeforeJoin } from "./condition-before-join.ts";
import { editedAfterApproval } from "./edited-after-approval.ts";
import { emptyCondition } from "./empty-condition.ts";
import { endlessJoin } from "./endless-join.ts";
import { eventGateway } from "./event-gateway.ts";
import { flowNeverTaken } from "./flow-never-taken.ts";
import { gatewayFlows } from "./gateway-flows.ts";
import { impossibleRule } from "./impossible-rule.ts";
import { impossibleVerdict } from "./impossible-verdict.ts";
import { lastVoteDecides } from "./last-vote-decides.ts";
import { links } from "./links.ts";
import { looseEnds } from "./loose-ends.ts";
import { misplacedMappings } from "./misplaced-mappings.ts";
import { misspeltCounter } from "./misspelt-counter.ts";
import { noDefaultFlow } from "./no-default-flow.ts";
import { overruledCompletion } from "./overruled-completion.ts";
import { rejectionContinues } from "./rejection-continues.ts";
import { rivalCatches } from "./rival-catches.ts";
import { roundedShare } from "./rounded-share.ts";
import { startEvents } from "./start-events.ts";
import { strayAnswer } from "./stray-answer.ts";
import { unreachableStep } from "./unreachable-step.ts";
import { unreadAnswer } from "./unread-answer.ts";
import { unsetVariable } from "./unset-variable.ts";
import { waitsInTransaction } from "./waits-in-transaction.ts";

type Check = (model: ProcessModel, registry: Registry) => Finding[];

/** Whether a model can run at all. The other checks are tried only if it can. */
export const structureChecks: Check[] = [
  compensation,
  gatewayFlows,
  links,
  looseEnds,
  misplacedMappings,
  rivalCatches,
  startEvents,
  waitsInTransaction,
];

export const checks: Check[] = [
  completionIsNoVerdict,
  conditionBeforeJoin,
  editedAfterApproval,
  emptyCondition,
  endlessJoin,
  eventGateway,
  flowNeverTaken,
  impossibleRule,
  impossibleVerdict,
  lastVoteDecides,
  misspeltCounter,
  noDefaultFlow,
  overruledCompletion,
  rejectionContinues,
  roundedShare,
  strayAnswer,
  unreachableStep,
  unreadAnswer,
  unsetVariable,
];
