import { expect, test } from "vitest";
import { everyRow, onDatabase, onPostgres } from "../../support/databases.js";
import { catchEvent, straight, timeDuration, userTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { useWorkshop } from "./jobs/workshop.js";
import { deployBundle } from "./publishing.js";

const model = (key, person = "ana") => straight(key, userTask("check", person));
const files = (texts) =>
  Object.entries(texts).map(([name, text]) => ({ name, bytes: Buffer.from(text), isModel: name.endsWith(".bpmn") }));
const versionsOf = ({ processes }) => processes.map(({ key, version }) => `${key} v${version}`);

onDatabase((database) => {
  const shop = useWorkshop(database);
  const deploy = (texts, more) => deployBundle(shop, { resources: files(texts), ...more });
  const remove = ({ deploymentId }, cascade, actor) =>
    shop.definitions.deleteDeployment({ deploymentId, cascade, actor });

  test("a bundle publishes its models together, and only keeps its other files", async () => {
    const deployed = await deploy({ "b.bpmn": model("b"), "a.bpmn": model("a"), "notes.txt": "<not a model" });
    expect(versionsOf(deployed)).toEqual(["a v1", "b v1"]);
    expect(await database.sql`select from resource where deployment_id = ${deployed.deploymentId}`).toHaveLength(3);
  });

  test.each([
    ["a broken file", { "c.bpmn": model("c"), "d.bpmn": "<definitions" }, "invalid-model"],
    ["one process twice", { "c.bpmn": model("c"), "d.bpmn": model("c") }, "invalid-input"],
    ["no file", {}, "invalid-input"],
  ])("a bundle with %s stores nothing", async (_, texts, code) => {
    const before = await everyRow(database);
    expect(await refusalOf(deploy(texts))).toMatchObject({ code });
    expect(await everyRow(database)).toEqual(before);
  });

  test.each([
    ["deploy-all", ["all-x v2", "all-y v2"]],
    ["deploy-changed", ["changed-y v2"]],
  ])("%s skips a bundle that has not changed", async (ifChanged, afterChange) => {
    const name = ifChanged.slice("deploy-".length);
    const send = (person) =>
      deploy({ "x.bpmn": model(`${name}-x`), "y.bpmn": model(`${name}-y`, person) }, { name, ifChanged });
    const { deploymentId } = await send("ana");
    expect(await send("ana")).toMatchObject({ deploymentId, processes: [] });
    const changed = await send("ben");
    expect(versionsOf(changed)).toEqual(afterChange);
    expect(await send("ben")).toMatchObject({ deploymentId: changed.deploymentId, processes: [] });
    expect(versionsOf(await send("ana"))).toContain(`${name}-y v3`);
  });

  test("a file is a duplicate only within its name, source and tenant, and until it is deleted", async () => {
    const send = (more) => deploy({ "e.bpmn": model("e") }, { name: "app", ifChanged: "deploy-all", ...more });
    const first = await send();
    expect(versionsOf(await send({ name: "other" }))).toEqual(["e v2"]);
    expect(versionsOf(await send({ source: "Modeler" }))).toEqual(["e v3"]);
    expect(versionsOf(await send({ tenant: "acme" }))).toEqual(["e v1"]);
    await remove(first, false);
    expect(versionsOf(await send())).toEqual(["e v4"]);
  });

  test("a bundle is compared with the last one stored, even if that node's clock was behind", async () => {
    const send = (person) => deploy({ "k.bpmn": model("k", person) }, { name: "clocks", ifChanged: "deploy-all" });
    await send("ana");
    shop.clock.move("-PT0.01S");
    await send("ben");
    expect(versionsOf(await send("ben"))).toEqual([]);
    expect(versionsOf(await send("ana"))).toEqual(["k v3"]);
  });

  test("a version in use is not deleted; once it is, new requests use the one before", async () => {
    await deploy({ "f.bpmn": model("f", "ana") });
    const second = await deploy({ "f.bpmn": model("f", "ben") });
    await shop.engine.start({ process: "f" });
    const [request] = await shop.requestsOf("f");
    const before = await everyRow(database);
    expect(await refusalOf(remove(second, false))).toMatchObject({ code: "in-use" });
    expect(await refusalOf(remove(second, true, { id: "gus", tenant: "globex" }))).toMatchObject({ code: "not-found" });
    expect(await everyRow(database)).toEqual(before);

    await request.complete("ben");
    await remove(second, false);
    expect(await request.states("check")).toEqual(["ben completed"]);
    expect(await shop.engine.start({ process: "f" })).toMatchObject({ tasks: [{ assignee: "ana" }] });
    expect(await refusalOf(remove(second, false))).toMatchObject({ code: "not-found" });
  });

  test("a cascade cancels its own requests, suspended ones too, and keeps their history", async () => {
    const waiting = straight("g", catchEvent("wait", timeDuration("PT1H")));
    const older = await shop.start(waiting);
    const deployed = await deploy({ "g.bpmn": waiting });
    const { id } = await shop.engine.start({ process: "g" });
    await shop.engine.start({ process: "g" });
    await shop.engine.suspend({ requestId: id });
    await remove(deployed, true, { id: "olga" });

    expect(await shop.after("PT1H")).toBe(1);
    expect(await older.status()).toBe("completed");
    const ends = await Promise.all((await shop.requestsOf("g")).slice(1).map((each) => each.events("request-ended")));
    expect(ends).toMatchObject(Array(2).fill([{ status: "cancelled", actor: "olga" }]));
  });

  test("a process whose only version is deleted cannot be started", async () => {
    await remove(await deploy({ "h.bpmn": model("h") }), false);
    expect(await refusalOf(shop.engine.start({ process: "h" }))).toMatchObject({ code: "not-found" });
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);

  test("two nodes that deploy the same files as they start make one version", async () => {
    const { alongside, release } = await shop.holdCommit();
    const bundle = { resources: files({ "a.bpmn": model("a") }), name: "app", ifChanged: "deploy-changed" };
    const first = deployBundle(shop, { ...bundle, alongside });
    await shop.blocked(1);
    const second = deployBundle(await shop.node(), bundle);
    await shop.blocked(2);
    await release();
    expect(versionsOf(await first)).toEqual(["a v1"]);
    expect(await second).toMatchObject({ deploymentId: (await first).deploymentId, processes: [] });
  });

  test("a job finishes a cascade whose node broke off", async () => {
    const deployed = await shop.deploy(model("b"));
    for (const _ of [1, 2]) await shop.engine.start({ process: "b" });
    const dying = await shop.node({
      onCommit() {
        throw new Error("Power cut");
      },
    });
    await expect(dying.definitions.deleteDeployment({ ...deployed, cascade: true })).rejects.toThrow("Power cut");
    const statuses = async () => (await Promise.all((await shop.requestsOf("b")).map((each) => each.status()))).sort();
    expect(await statuses()).toEqual(["cancelled", "running"]);
    await shop.after("PT1M");
    expect(await statuses()).toEqual(["cancelled", "cancelled"]);
  });
});
