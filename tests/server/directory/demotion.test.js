import { expect, test } from "vitest";
import { basic, password } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";
import { useDirectory } from "./support.js";

onDatabase((database) => {
  const clock = movableClock();
  const api = useDirectory(database, { eve: {}, cfo: {}, sam: {} }, { clock });

  /** Sends a call's headers as `eve`, and its body only after `meanwhile`. */
  async function heldBack(method, path, text, meanwhile) {
    const body = new ReadableStream(
      {
        async pull(stream) {
          await meanwhile();
          stream.enqueue(new TextEncoder().encode(text));
          stream.close();
        },
      },
      { highWaterMark: 0 },
    );
    const headers = { authorization: basic("eve"), "content-length": String(text.length) };
    return (await api.app.request(path, { method, headers, body, duplex: "half" })).status;
  }

  test.each([
    ["PATCH", "/users/eve", JSON.stringify({ roles: ["admin"] })],
    ["PATCH", "/users/cfo", JSON.stringify({ password })],
    ["POST", "/users", JSON.stringify({ id: "spare", name: "Spare", roles: ["admin"], password })],
    ["POST", "/users/import", "id,role\neve,admin"],
    ["PUT", "/users/cfo/password-link", "{}"],
    ["POST", "/groups", JSON.stringify({ id: "board", name: "Board", members: ["eve"] })],
    ["POST", "/stand-ins", JSON.stringify({ person: "cfo", standIn: "sam", from: "2999-01-01", until: "2999-01-01" })],
  ])("%s %s changes nothing if its admin is demoted while it is under way", async (method, path, text) => {
    await api.ok("PATCH", "/users/eve", { roles: ["admin"] });
    const demote = () => api.ok("PATCH", "/users/eve", { roles: ["member"] });
    expect(await heldBack(method, `/api/v1${path}`, text, demote)).toBe(403);
    expect((await api.ok("GET", "/audit-log?actor=eve")).items).toEqual([]);
  });

  test.each([
    ["/api/v1/processes", straight("late", userTask("work", "eve"))],
    ["/engine-rest/signal", JSON.stringify({ name: "late" })],
  ])("nor does any other call, such as POST %s, whose body has been held back", async (path, text) => {
    await api.ok("PATCH", "/users/eve", { roles: ["admin"] });
    const demote = () => api.ok("PATCH", "/users/eve", { roles: ["member"] }).then(() => clock.move("PT2S"));
    expect(await heldBack("POST", path, text, demote)).toBe(403);
  });
});
