import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between a node and its database, and can lose what they say without closing anything. */
export async function silentProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = [];
  let admits = true;
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const link = { client, database, isSilent: !admits };
    links.push(link);
    for (const [from, to] of [
      [client, database],
      [database, client],
    ]) {
      from.on("data", (bytes) => link.isSilent || to.write(bytes));
      from.on("close", () => link.isSilent || to.end()).on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = new URL(target);
  url.port = String(server.address().port);

  function silence(link) {
    link.isSilent = true;
    // Unread, a large answer fills the buffers and holds up the server, as a frozen node does.
    link.database.pause();
  }
  return {
    url: url.href,
    /** For good. Connections that are made from now on are silent too, until `admit`. */
    silenceAll() {
      admits = false;
      links.forEach(silence);
    },
    admit() {
      admits = true;
    },
    /** The one that the server knows by this `client_port`. */
    silenceOne: (port) => silence(links.find(({ database }) => database.localPort === port)),
    async close() {
      const closed = once(server.close(), "close");
      for (const { client, database } of links) client.destroy() && database.destroy();
      await closed;
    },
  };
}
