import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createApi } from "../../../server/api/api.ts";
import { createContext } from "../../../server/boot/context.ts";
import { readSettings } from "../../../server/platform/settings.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { startMailServer } from "../../support/receivers.js";
import { component } from "./models.js";

onDatabase((database) => {
  const api = useApi(database, {});
  const received = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    received.push({ url, note: headers["x-note"], key: headers["idempotency-key"], body: await text(request) });
    response.end();
  });
  let base;
  let mailbox;

  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${server.address().port}`;
    base = `http://${host}`;
    mailbox = await startMailServer();
    const { mail } = readSettings(mailbox.settings);
    api.context.live.close();
    api.context = createContext({ database, secret: "a secret for tests", allowedHosts: [host], mail });
    api.app = createApi(api.context);
  });
  afterAll(() => {
    server.close();
    server.closeAllConnections();
    return mailbox.close();
  });

  const ours = m.form({ name: "note", label: "Note", type: "text" }, { name: "tip", label: "Tip", type: "number" });
  const peers = [m.field("note"), m.field("tip", "long")];
  const publish = (key, fields, settings) =>
    api.publish(
      m.bpmn(
        key,
        m.start(fields),
        component("call", { type: "http", ...settings }),
        m.end(),
        m.chain("start", "call", "end"),
      ),
    );

  test.for([
    ["ours", ours],
    ["peers", peers],
  ])("an optional field of a form like %s that is left empty is sent as nothing", async ([key, fields]) => {
    await publish(key, fields, {
      method: "POST",
      url: `${base}/orders?note=\${note}`,
      headers: { "X-Note": "${note}", "Idempotency-Key": "${note}" },
      body: '{"tip": ${tip}, "words": "Note: ${note}"}',
    });
    // A run takes its variables as they are given, with no form.
    for (const [path, variables] of [
      ["/requests", {}],
      ["/runs", { note: null, tip: null }],
    ]) {
      const { status, body } = await api.post("admin", path, { process: key, variables });
      expect(status, body.detail).toBe(201);
      expect(received.splice(0)).toEqual([
        {
          url: "/orders?note=",
          note: "",
          key: expect.stringMatching(/^[\da-f-]{36}$/),
          body: '{"tip": null, "words": "Note: "}',
        },
      ]);
    }
  });

  test("a mail prints nothing for an empty field, and copies nobody for it", async () => {
    await publish("mailed", ours, {
      type: "mail",
      to: "ana@example.com",
      cc: "${note}",
      subject: "Tip ${tip}!",
      text: "Note: ${note}.",
    });
    expect((await api.post("admin", "/requests", { process: "mailed" })).status).toBe(201);
    expect(mailbox.take()).toMatchObject([
      { recipients: ["ana@example.com"], subject: "Tip !", text: expect.stringMatching(/^Note: \.\s*$/) },
    ]);
  });

  test.for(["PUT", "PATCH", "DELETE"])(
    "the query of a %s says what is changed, and so needs its field",
    async (method) => {
      await publish(method, ours, { method, url: `${base}/orders?note=\${note}` });
      expect((await api.post("admin", "/requests", { process: method })).body.problems).toMatchObject([
        { field: "note" },
      ]);
      expect(received).toEqual([]);
    },
  );
});
