import { expect, test } from "@playwright/test";
import { startOnAnyDatabase } from "../../support/app.js";
import { dispatch } from "../api/engine-rest/models.js";

test("an open server takes the Modeler's calls, and a stop ends a worker's long poll cleanly", async () => {
  const app = await startOnAnyDatabase({ COUNTERSIGN_OPEN_ENGINE_REST: "on" });
  const call = (path, body) =>
    fetch(`${app.url}/engine-rest${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: "undefined" },
      body,
    });
  const poll = (topicName) => {
    const topics = [{ topicName, lockDuration: 60_000 }];
    return call(
      "/external-task/fetchAndLock",
      JSON.stringify({ workerId: "w1", maxTasks: 1, asyncResponseTimeout: 600_000, topics }),
    );
  };
  const [idle, awaited] = [poll("dispatch.bike"), poll("dispatch.van")];
  try {
    expect((await call("/deployment?maxResults=0")).headers.get("content-type")).toBe("application/json");
    const form = new FormData();
    form.set("dispatch.bpmn", new Blob([dispatch("dispatch")]), "dispatch.bpmn");
    expect((await call("/deployment/create", form)).status).toBe(200);
    expect((await fetch(`${app.url}/.well-known/camunda-automation-platform/webapps`)).status).toBe(404);

    const variables = { parcels: { value: 2, type: "long" } };
    const { id } = await (await call("/process-definition/key/dispatch/start", JSON.stringify({ variables }))).json();
    expect(await (await awaited).json()).toMatchObject([{ processInstanceId: id }]);
  } finally {
    expect(await app.stop()).toBe(0);
  }
  expect(await (await idle).json()).toEqual([]);
});
