import { expect, test } from "vitest";
import { basic } from "../support/api.js";
import { onEachDatabase } from "../support/databases.js";
import { useRest } from "./rest.js";

onEachDatabase((database) => {
  const rest = useRest(database);

  test("a body that states no length is read, and held to the limit", async () => {
    const send = (path, text) =>
      fetch(new URL(path, rest.url()), {
        method: "POST",
        headers: { authorization: basic("admin") },
        body: new Blob([text]).stream(),
        duplex: "half",
      });
    expect(await (await send("/engine-rest/user/count", '{"id":"nobody"}')).json()).toEqual({ count: 0 });
    expect((await send("/api/v1/users", '{"id":"uma","name":"Uma"}')).status).toBe(201);
    expect((await send("/engine-rest/user/count", " ".repeat(4 * 2 ** 20 + 1))).status).toBe(413);
  });
});
