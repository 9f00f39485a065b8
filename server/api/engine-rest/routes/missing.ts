import type { Call } from "../call.ts";
import { errorAnswer } from "../errors.ts";
import { route } from "../route.ts";

const notYet = ({ line }: Call) => errorAnswer(501, `${line} is not supported yet.`);

/** Camunda's calls that would otherwise be taken for a look-up by id. */
export const missingLookalikes = [
  "/deployment/registered",
  "/process-definition/statistics",
  "/external-task/topic-names",
  "/job-definition/count",
  "/history/process-instance/report",
  "/history/task/report",
].map((path) => route("GET", path, notYet));

const camundaResources = `authorization batch case-definition case-execution case-instance condition decision-definition
  decision-requirements-definition deployment event-subscription execution external-task filter group history identity
  incident job job-definition message metrics migration modification process-definition process-instance schema signal
  task telemetry tenant user variable-instance`.split(/\s+/);

export const missingRoutes = [
  ...camundaResources.map((name) => route("ALL", `/${name}/*`, notYet)),
  route("ALL", "/*", ({ line }) => errorAnswer(404, `There is no call ${line}.`)),
];
