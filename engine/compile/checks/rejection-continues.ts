import { type Finding, warning } from "../../model/finding.ts";
import { isApproval, type ProcessModel, userTasksOf } from "../../model/graph.ts";
import { leadsOnRegardless } from "../../model/rejections.ts";

const leadsOn = "A rejection here leads on just as an acceptance does. Let it end the request, or route on nextSeqId.";
const ends =
  'The model does the same work after a rejection here as after an acceptance, so a rejection ends the request. If this step is only advice, set rejectionEndsRequest="false".';

export function rejectionContinues(model: ProcessModel): Finding[] {
  return userTasksOf(model)
    .filter((task) => isApproval(task) && leadsOnRegardless(model, task))
    .map((task) =>
      task.countersign && task.countersign.rejectionEndsRequest === undefined
        ? warning(task, "rejection-continues", ends, "unsaid")
        : warning(task, "rejection-continues", leadsOn),
    );
}
