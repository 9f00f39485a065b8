import { expect, test } from "vitest";
import { requestDetail } from "../../../server/requests/views/detail.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { adding, boundary, catchEvent, chain, element, straight, userTask } from "../../support/models.js";

const declared = element("message", { id: "paid", name: "Paid" }) + element("signal", { id: "open", name: "Open" });
const message = element("messageEventDefinition", { messageRef: "paid" });
const condition = element("conditionalEventDefinition", {}, element("condition", {}, "${ready}"));
const receive = element("receiveTask", { id: "hold", name: "Goods arrive" });

onDatabase((database) => {
  const api = useApi(database, {});
  async function waitsIn(xml) {
    const { id } = await api.start(await api.publish(xml.replace("<process", `${declared}<process`)));
    return (await requestDetail(api.context, await api.viewer("admin"), id)).waits;
  }

  test.each([
    ["message", catchEvent("hold", message), { name: "Paid" }],
    ["signal", catchEvent("hold", element("signalEventDefinition", { signalRef: "open" })), { name: "Open" }],
    ["condition", catchEvent("hold", condition), {}],
    ["trigger", receive, { step: "Goods arrive" }],
  ])("a request says that it waits for a %s", async (kind, waiting, more) => {
    expect(await waitsIn(straight(kind, waiting))).toMatchObject([{ kind, elementId: "hold", ...more }]);
  });

  test("it says so of a process that it called", async () => {
    await api.publish(straight("inner", receive));
    const outer = straight("outer", element("callActivity", { id: "call", calledElement: "inner" }));
    expect(await waitsIn(outer)).toMatchObject([{ kind: "trigger", step: "Goods arrive" }]);
  });

  test("it does not wait for a message that could only interrupt a step", async () => {
    const xml = adding(
      straight("beside", userTask("sign", "admin")),
      boundary("stop", "sign", message),
      chain("stop", "end"),
    );
    expect(await waitsIn(xml)).toEqual([]);
  });
});
