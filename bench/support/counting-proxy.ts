import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/**
 * Stands between a pool and its PostgreSQL server, and counts round trips on the wire: a client that speaks after the
 * server has spoken begins a new one.
 */
export async function countingProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let trips = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    let isAnswered = true;
    client.on("data", () => {
      if (isAnswered) trips++;
      isAnswered = false;
    });
    database.on("data", () => {
      isAnswered = true;
    });
    client.pipe(database).pipe(client);
    for (const socket of [client, database])
      sockets.add(socket.on("error", () => client.destroy() && database.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = new URL(target);
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    trips: () => trips,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}
