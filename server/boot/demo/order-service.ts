import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";

const mostKept = 100;

/** Stands for the sample company's ordering system. It can be taken down, to show what a failed call leads to. */
export async function startOrderService(port: number) {
  const calls: { key: string | null; status: number; body: string }[] = [];
  let isUp = true;
  const app = new Hono()
    .get("/", (http) => http.json({ sample: true, up: isUp, calls }))
    .post("/:state{up|down}", (http) => {
      isUp = http.req.param("state") === "up";
      return http.json({ up: isUp });
    })
    .post("/orders", bodyLimit({ maxSize: 10_000 }), async (http) => {
      const status = isUp ? 201 : 503;
      calls.push({ key: http.req.header("idempotency-key") ?? null, status, body: await http.req.text() });
      calls.splice(0, calls.length - mostKept);
      return http.json({ received: isUp }, status);
    });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
