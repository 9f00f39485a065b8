import { expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { boundary, catchEvent, end, extensions, parallel, start } from "../../support/models.js";
import { Story, useOffice } from "../../support/office.js";
import {
  endAt,
  model,
  passIn,
  path,
  signal,
  startAt,
  stepsAfter,
  stepsOf,
  subProcess,
  task,
  through,
  throwEvent,
} from "./drawing.js";

const listener = (key, name, ...rest) =>
  model(key, path(start(), catchEvent("wait", signal(name)), ...rest, task("next")));
const thrower = (key, definition) => model(key, path(start(), throwEvent("throw", definition), end()));

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { clock });
  const requestsOf = (key) => database.sql`
    select instance.id, status from instance join definition on definition.id = definition_id
    join process on process.id = process_id where key = ${key}`;

  test("a throw reaches other requests and start events, with its payload, before the call answers", async () => {
    const waiting = [await office.start(listener("one", "rate")), await office.start(listener("two", "rate"))];
    await office.deploy(model("repricing", path(startAt("start", signal("rate")), task("reprice"))));
    const payload = extensions(passIn({ source: "rate", target: "newRate" }));
    await office.start(thrower("bank", signal("rate", {}, payload)), { rate: 7, secret: 1 });

    const started = (await requestsOf("repricing")).map(({ id }) => new Story(office.engine, id));
    expect(await Promise.all([...waiting, ...started].map(stepsOf))).toEqual([["next"], ["next"], ["reprice"]]);
    expect(await started[0].variables()).toEqual({ newRate: 7 });
  });

  test("an async throw leaves its receivers to the worker", async () => {
    const request = await office.start(listener("patient", "later"));
    await office.start(thrower("slow", signal("later", { "flowable:async": true })));
    expect(await stepsOf(request)).toEqual([]);
    await office.engine.runDueJobs();
    expect(await stepsOf(request)).toEqual(["next"]);
  });

  test("a signal is not kept for a request that listens later", async () => {
    await office.engine.signal({ name: "early" });
    const request = await office.start(listener("tardy", "early"));
    await office.engine.runDueJobs();
    expect(await stepsOf(request)).toEqual([]);
  });

  test("one with the scope of a process instance stays in its request, and no call from outside reaches it", async () => {
    const xml = model(
      "private",
      path(start(), parallel("fork"), task("ana"), throwEvent("throw", signal("localDone"))),
      path("fork", catchEvent("wait", signal("localDone")), task("next")),
    );
    const [own, other] = [await office.start(xml), await office.start(xml)];
    await office.engine.signal({ name: "localDone" });
    expect(await stepsAfter(own, "ana")).toEqual(["next"]);
    expect(await stepsOf(other)).toEqual(["ana"]);
  });

  test("a signal stays in its tenant", async () => {
    const requests = [];
    for (const tenant of ["north", "south", ""])
      requests.push(await office.start(listener("bell", "bell"), {}, { tenant }));
    await office.start(thrower("ringer", signal("bell")), {}, { tenant: "north" });
    await office.engine.signal({ name: "bell", tenant: "south", actor: { id: "nia", tenant: "north" } });
    expect(await Promise.all(requests.map(stepsOf))).toEqual([["next"], [], []]);
    await office.engine.signal({ name: "bell" });
    expect(await Promise.all(requests.map(stepsOf))).toEqual([["next"], [], ["next"]]);
  });

  test("a suspended request is passed over", async () => {
    const request = await office.start(listener("asleep", "wake"));
    await office.engine.suspend({ requestId: request.id });
    await office.engine.signal({ name: "wake" });
    await office.engine.resume({ requestId: request.id });
    await office.engine.runDueJobs();
    expect(await stepsOf(request)).toEqual([]);
  });

  test("a receiver that fails holds up nobody else, and gets the signal once it is put right", async () => {
    const xml = listener("fragile", "go", "${ready}");
    const [broken, sound] = [await office.start(xml, { ready: false }), await office.start(xml, { ready: true })];
    const throwing = await office.start(thrower("starter", signal("go")));
    expect([await throwing.status(), await stepsOf(sound), await stepsOf(broken)]).toEqual(["completed", ["next"], []]);

    await office.integration.setVariables({ requestId: broken.id }, new Map([["ready", typed("ready", true)]]));
    clock.move("PT10S");
    await office.engine.runDueJobs();
    expect(await stepsOf(broken)).toEqual(["next"]);
  });

  test("requests that start each other by signals stop at the limit, with a job that says why", async () => {
    await office.deploy(model("echo", path(startAt("start", signal("echo")), endAt("end", signal("echo")))));
    await office.engine.signal({ name: "echo" });
    expect(await requestsOf("echo")).toHaveLength(12);
    const failed = await database.sql`select error from job where error is not null`;
    expect(failed.map(({ error }) => error)).toEqual([expect.stringContaining("12 signals in a row")]);
  });

  test("a signal that interrupts its own thrower ends that path", async () => {
    const request = await office.start(
      model(
        "selfish",
        path(start(), subProcess("sub", through("sub", throwEvent("throw", signal("out")), task("inside")))),
        path(boundary("heard", "sub", signal("out")), task("outside")),
      ),
    );
    expect(await stepsOf(request)).toEqual(["outside"]);
  });

  test("a throw can give the requests that it starts a business key", async () => {
    await office.deploy(model("keyed", path(startAt("start", signal("key")), task("next"))));
    await office.start(thrower("keying", signal("key", {}, extensions(passIn({ businessKey: "K-${lot}" })))), {
      lot: 7,
    });
    const [{ id }] = await requestsOf("keyed");
    expect(await office.engine.request(id)).toMatchObject({ businessKey: "K-7" });
  });
});
