import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { bpmn, chain, element, end, exclusive, externalTask, inCamunda } from "../../../support/models.js";
import { untyped, useRest } from "./rest.js";

const whenUrgent = element("conditionalEventDefinition", {}, element("condition", {}, "${level == 1}"));
const model = inCamunda(
  bpmn(
    "repair",
    ...[element("startEvent", { id: "asked" }), element("startEvent", { id: "alarm" }, whenUrgent)],
    ...["plan", "rush", "bill"].map((id) => externalTask(id, id)),
    ...[exclusive("join"), end(), chain("asked", "plan", "join", "bill", "end"), chain("alarm", "rush", "join")],
  ),
);

onDatabase((database) => {
  const rest = useRest(database);

  /** Does every external task of the instance, and answers with their topics in order. */
  async function workOff({ id }) {
    const [offered, ...others] = await rest.get("/external-task", { processInstanceId: id });
    if (!offered) return [];
    expect(others).toEqual([]);
    const [task] = await rest.fetch(offered.topicName);
    await rest.post(`/external-task/${task.id}/complete`, { workerId: "w1" });
    return [offered.topicName, ...(await workOff({ id }))];
  }
  const stateOf = async ({ id }) => (await rest.get(`/history/process-instance/${id}`)).state;

  test("an exclusive join passes on the token from the plain start event, whatever the other's condition says", async () => {
    const instance = await rest.run(model, { level: 1 });
    expect([await workOff(instance), await stateOf(instance)]).toEqual([["plan", "bill"], "COMPLETED"]);
  });

  test("it passes on the token from the conditional start event, which fires only when its condition holds", async () => {
    await rest.deploy(model);
    expect(await rest.post("/condition", { variables: untyped({ level: 2 }) })).toEqual([]);
    const [instance, ...others] = await rest.post("/condition", { variables: untyped({ level: 1 }) });
    expect([await workOff(instance), await stateOf(instance), others]).toEqual([["rush", "bill"], "COMPLETED", []]);
  });
});
