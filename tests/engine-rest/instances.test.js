import { expect, test } from "vitest";
import { onEachDatabase } from "../support/databases.js";
import { dispatch } from "./models.js";
import { useRest } from "./rest.js";

onEachDatabase((database) => {
  const rest = useRest(database);

  test("a start by key takes the route that its variables choose", async () => {
    await rest.deploy(dispatch("dispatch"));
    for (const [value, topic] of [
      [1, "dispatch.bike"],
      [40, "dispatch.van"],
      [41, "dispatch.truck"],
    ]) {
      const variables = { parcels: { value, type: "long" }, street: { value: "Mill Lane" } };
      const { id } = await rest.post("/process-definition/key/dispatch/start", { variables });
      expect(await rest.get("/external-task", { processInstanceId: id })).toMatchObject([{ topicName: topic }]);
    }
  });
});
