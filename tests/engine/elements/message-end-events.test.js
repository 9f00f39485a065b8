import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, element, end, extensions, policy, start, step } from "../../support/models.js";
import { useOffice } from "../../support/office.js";

const fields = (values) =>
  extensions(Object.entries(values).map(([name, stringValue]) => element("flowable:field", { name, stringValue })));

// Neither a mail server nor a host is allowed here, so each call fails and the model lets that pass.
const senders = {
  "an expression": [{ "flowable:expression": "${true}" }],
  "a mail": [{ "flowable:type": "mail" }, fields({ to: "ana@example.com", text: "No", ignoreException: "true" })],
  "an HTTP call": [
    { "flowable:type": "http" },
    fields({ requestMethod: "GET", requestUrl: "http://orders.invalid/", ignoreException: "true" }),
  ],
};

const declining = (key, sender) =>
  bpmn(
    key,
    start(),
    step("vote", policy("all-pass")),
    element(
      "endEvent",
      { id: "declined", "countersign:outcome": "rejected" },
      element("messageEventDefinition", ...sender),
    ),
    chain("start", "vote", "declined"),
  );

onDatabase((database) => {
  const office = useOffice(database);

  async function statusAfterYes(xml) {
    const request = await office.start(xml, { users: ["ana"] });
    await request.approve("ana");
    await office.engine.runDueJobs();
    return request.status();
  }

  test.each(Object.entries(senders))("an end event that sends %s declares its outcome", async (_, sender) => {
    expect(await statusAfterYes(declining("declining", sender))).toBe("rejected");

    const passing = extensions(element("flowable:in", { source: "users", target: "users" }));
    const call = element(
      "callActivity",
      { id: "call", calledElement: "declining", "countersign:rejectionEndsRequest": true },
      passing,
    );
    expect(await statusAfterYes(bpmn("calling", start(), call, end(), chain("start", "call", "end")))).toBe("rejected");
  });
});
