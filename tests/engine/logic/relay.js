import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A way to a test's own database that goes dead at the `count`th message with `word` in it. With `passes` the server still
 * gets that message. `dead` resolves once the server has done all that it was told.
 */
export async function relayTo(url, { word, count = 1, passes = false }) {
  const target = new URL(url);
  const sockets = [];
  let seen = 0;
  let die;
  const dead = new Promise((resolve) => {
    die = resolve;
  });
  const server = createServer((near) => {
    const far = connect(target.port, target.hostname);
    sockets.push(near, far);
    let isDead = false;
    near.on("data", (bytes) => {
      if (bytes.includes(word)) isDead = ++seen >= count;
      if (!isDead || (passes && seen === count)) far.write(bytes);
      else die();
    });
    far.on("data", (bytes) => (isDead ? die() : near.write(bytes)));
    for (const socket of [near, far])
      socket.on("error", () => {}).on("close", () => [near, far].map((each) => each.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.map((socket) => socket.destroy());
  onTestFinished(() => server.close() && cut());
  return { dead, cut, through: (address) => address.replace(target.host, `127.0.0.1:${server.address().port}`) };
}
