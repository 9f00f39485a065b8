import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createEngine } from "../../../engine/index.ts";
import { onPostgres } from "../../support/databases.js";
import { temporaryFolder } from "../../support/folders.js";
import { element } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { file, task } from "../elements/drawing.js";
import { flowOf, http, logic, transaction, usePlant, write } from "../logic/plant.js";

/** Speaks enough of PostgreSQL's protocol to ask for a password and refuse it, and keeps all that it is sent. */
async function startDatabaseThatAsks() {
  const heard = [];
  const server = createServer((socket) => {
    socket
      .on("error", () => {})
      .on("data", (bytes) => {
        heard.push(bytes.toString());
        if (bytes[0] === 0) socket.write(Buffer.from("520000000800000003", "hex"));
        else socket.end("E\0\0\0\x19SFATAL\0C28P01\0Mnope\0\0");
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { heard, host: `127.0.0.1:${server.address().port}` };
}

onPostgres((database) => {
  const plant = usePlant(database, async ({ stock }) => ({
    dataSources: { shared: stock.url },
    secrets: { token: "the operator's", "acme-key": "Acme's" },
    tenantsOf: { dataSources: { STOCK: ["acme", ":none"], shared: [":all"] }, secrets: { ACME_KEY: ["acme"] } },
  }));
  const runIn = (tenant, ...parts) => plant.start(logic(parts), { base: plant.service.url }, { tenant });
  const sending = (name) => http("call", "${base}", { headers: { "X-Key": `\${secret('${name}')}` } });

  test("a data source or a secret is for processes with no tenant, unless the operator names others", async () => {
    expect((await refusalOf(runIn("acme", write("a")))).reason).toBe(
      'there is no data source "books" for the tenant "acme"',
    );
    expect((await refusalOf(runIn("acme", sending("token")))).reason).toBe(
      'there is no secret "token" for the tenant "acme"',
    );
    await refusalOf(runIn("acme", transaction("both", [write("a", { dataSource: "stock" }), write("b")])));
    await refusalOf(runIn("globex", write("a", { dataSource: "stock" })));
    await refusalOf(runIn("", sending("acme-key")));
    expect([await plant.books.notes(), await plant.stock.notes(), plant.service.calls]).toEqual([[], [], []]);

    await runIn("acme", write("acme", { dataSource: "stock" }), sending("acme-key"));
    await runIn("", write("none", { dataSource: "stock" }));
    await runIn("globex", write("globex", { dataSource: "shared" }));
    expect(await plant.stock.notes()).toEqual(["acme", "none", "globex"]);
    expect(plant.service.calls[0].headers["x-key"]).toBe("Acme's");
  });

  test("a tenant reaches no other data source by a job, or through a process with no tenant", async () => {
    const request = await runIn("acme", task("ana"), write("late"));
    await request.complete("ana");
    expect(await plant.runsOf(request)).toEqual(["late failed"]);
    await plant.deploy(file(flowOf("common", [write("called")])));
    const call = element("callActivity", {
      id: "call",
      calledElement: "common",
      "flowable:fallbackToDefaultTenant": true,
    });
    expect((await refusalOf(runIn("acme", call))).reason).toMatch(/no data source "books"/);
    expect(await plant.books.notes()).toEqual([]);
  });

  test("tenants that are named for nothing, and a URL that leaves out its user or host, stop the start", () => {
    const engineWith = (options) => () => createEngine({ sql: database.sql, ...options });
    expect(engineWith({ tenantsOf: { secrets: { key: ["acme"] } } })).toThrow("no such secret");
    expect(engineWith({ secrets: { key: "k" }, tenantsOf: { secrets: { key: [":any"] } } })).toThrow('given to ":any"');
    for (const books of [
      "postgres://db.example.com/books",
      "postgres://flows@/books",
      "postgres://flows:pw@:5433/books",
    ])
      expect(engineWith({ dataSources: { books } })).toThrow("is not a URL like");
    for (const books of ["postgres://flows:p@ss@[::1]:5433/books", "postgres:///books?host=db.example.com&user=flows"])
      expect(engineWith({ dataSources: { books } })).not.toThrow();
  });

  test("a data source is sent nothing of the PG variables or the password file", async () => {
    const { heard, host } = await startDatabaseThatAsks();
    const passwords = join(temporaryFolder(), "pgpass");
    await writeFile(passwords, "*:*:*:*:ours-in-a-file", { mode: 0o600 });
    await plant.deploy(logic([write("a")]));
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const variables of [{ PGPASSFILE: passwords }, { PGPASSWORD: "ours", PGDATABASE: "ours" }]) {
      for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
      const engine = createEngine({ sql: database.sql, dataSources: { books: `postgres://flows@${host}` } });
      expect((await refusalOf(engine.start({ process: "logic" }))).reason).toMatch(/cannot be reached/);
      expect(heard.join()).toContain("flows");
      expect(heard.splice(0).join()).not.toContain("ours");
    }
  });
});
