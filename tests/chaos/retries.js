// Three faults in a row can each meet an attempt at the same sound job or delivery, which is then taken for their cause.
// An admin would retry it, and so does the run. Work that has stopped for any other reason stays a problem.
import { isKiller, saysNoOutcome } from "./check.js";
import { authorization, engineRest } from "./faults.js";

/** Answers with how many it has retried. */
export async function retryBlamed({ node, told }) {
  const { app } = node;
  const jobs = (await engineRest(node, "/incident")).filter(
    ({ incidentMessage, processInstanceId }) =>
      saysNoOutcome(incidentMessage) && !isKiller(told.requests.get(processInstanceId)),
  );
  for (const { configuration } of jobs) {
    const response = await fetch(`${app.url}/engine-rest/job/${configuration}/retries`, {
      method: "PUT",
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify({ retries: 1 }),
    });
    if (!response.ok) told.surprises.push(`a retry: ${response.status}`);
  }
  const { items } = await app.ok("GET", "/failed-deliveries");
  const deliveries = items.filter(({ error, nextAttemptAt }) => saysNoOutcome(error) && !nextAttemptAt);
  for (const { id } of deliveries) await app.ok("POST", `/failed-deliveries/${id}/retry`, {});
  return jobs.length + deliveries.length;
}
