import { expect, test } from "vitest";
import { setProcessSuspended } from "../../../../server/processes/suspension.ts";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import {
  definitions,
  element,
  end,
  externalTask,
  flow,
  serviceTask,
  start,
  straight,
  userTask,
} from "../../../support/models.js";
import { component } from "./support.js";

let count = 0;
const review = (key, by = "ana", ...more) => straight({ id: key, name: "Review" }, userTask("review", by), ...more);

onDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {}, owner: {}, second: { roles: ["admin"] } });
  const begin = async (body, by = "admin") =>
    `/process-drafts/${(await api.post(by, "/process-drafts", body)).body.id}`;
  const save = (draft, body, by = "admin") => api.call(by, "PATCH", draft, body);
  const publish = (draft, body, by = "admin", headers) => api.post(by, `${draft}/publish`, body, headers);
  const published = (access) => api.publish(review(`review${++count}`), access);
  const row = (key) => api.context.prisma.process.findFirst({ where: { key } });
  const asked = async (key, by) => (await api.start(key, {}, by)).tasks[0].assignee;

  test("a new process is published with its access settings, once, and its draft is gone", async () => {
    const draft = await begin({ xml: review("fresh"), access: { starterPeople: ["ben"], admins: ["owner"] } });
    expect(await row("fresh")).toBeNull();

    const once = { "idempotency-key": "fresh" };
    const { body } = await publish(draft, { revision: 1 }, "admin", once);
    expect(body.processes).toEqual([{ key: "fresh", version: 1 }]);
    expect((await publish(draft, { revision: 1 }, "admin", once)).body).toEqual(body);
    expect(await row("fresh")).toMatchObject({ admins: ["owner"], recuseRequester: true, latestVersion: 1 });
    expect(await asked("fresh", "ben")).toBe("ana");
    expect(await problemOf(api.get("admin", draft))).toBe("404 not-found");
  });

  test("a draft may have errors, which its findings name and which stop it from being published", async () => {
    const xml = review("broken").replace('targetRef="end"', 'targetRef="nowhere"');
    const draft = await begin({ xml, access: { everyoneMayStart: true } });
    const before = await everyRow(database);

    const { findings } = (await api.get("admin", `${draft}/findings`)).body;
    expect(findings).toMatchObject([{ rule: "broken-reference", severity: "error", elementId: "review-end" }]);
    expect(findings).toMatchObject((await api.post("admin", "/processes/check", xml)).body.findings);
    expect((await api.post("admin", "/processes/check", review("sound"))).body).toEqual({ findings: [], unbound: [] });
    expect(await problemOf(publish(draft, { revision: 1 }))).toBe("400 invalid-model");
    expect(await everyRow(database)).toEqual(before);
  });

  test.for([
    ["cut short", review("cut").slice(0, 400), "400 invalid-model"],
    ["not XML", "Dear all", "400 invalid-model"],
    ["without a process", definitions(element("signal", { id: "s", name: "s" })), "400 invalid-model"],
    ["too large", review("large").padEnd(5 * 2 ** 20 + 1), "413 too-large"],
  ])("a file that is %s does not replace a draft", async ([, file, problem]) => {
    const draft = await begin({ xml: review("kept") });
    expect(await problemOf(api.call("admin", "PUT", `${draft}/xml?revision=1`, file))).toBe(problem);
    expect((await api.get("admin", draft)).body).toMatchObject({ revision: 1, xml: review("kept") });
  });

  test("a file in GBK keeps its words, as bytes or as decoded text", async () => {
    const text = review("gbk").replace("UTF-8", "GBK").replace("Review", "审批");
    const [head, tail] = text.split("审批");
    const bytes = Buffer.concat([Buffer.from(head), Buffer.from("c9f3c5fa", "hex"), Buffer.from(tail)]);
    const draft = await begin({ xml: text });
    const { xml } = (await api.get("admin", draft)).body;
    await api.call("admin", "PUT", `${draft}/xml?revision=1`, bytes);
    expect(xml).toBe(text.replace("GBK", "UTF-8"));
    expect((await api.get("admin", draft)).body).toMatchObject({ revision: 2, name: "审批", xml });
  });

  test("of two admins who save at once, one wins and the other is told who did", async () => {
    const key = await published();
    const draft = await begin({ process: key });
    const admins = ["admin", "second"];
    const answers = await Promise.all(admins.map((by) => save(draft, { revision: 1, xml: review(key, by) }, by)));

    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const winner = admins[answers.findIndex(({ status }) => status === 200)];
    expect(answers.find(({ status }) => status === 409).body).toMatchObject({ code: "draft-changed", by: winner });
    expect((await api.get("admin", draft)).body).toMatchObject({ revision: 2, xml: review(key, winner) });
    expect(await problemOf(publish(draft, { revision: 1 }))).toBe("409 draft-changed");
  });

  test("of two drafts published at once, the later one is kept until it is published over the other", async () => {
    const key = await published();
    const people = ["ana", "ben"];
    const drafts = await Promise.all(
      people.map((by) => begin({ process: key, xml: review(key, by), access: { starterPeople: [by] } })),
    );
    const answers = await Promise.all(drafts.map((draft) => publish(draft, { revision: 1 })));

    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);
    const late = answers.findIndex(({ status }) => status === 409);
    expect(answers[late].body).toMatchObject({ code: "stale-version", version: 2 });
    expect(await row(key)).toMatchObject({ latestVersion: 2, starterPeople: [people[1 - late]] });
    await publish(drafts[late], { revision: 1, overVersion: 2 });
    expect(await row(key)).toMatchObject({ latestVersion: 3, starterPeople: [people[late]] });
    expect(await asked(key)).toBe(people[late]);
  });

  test("whoever's version is published over is told, and nobody is of their own", async () => {
    const key = await published();
    const told = async (who) =>
      (await api.get(who, "/notifications")).body.items.filter(({ kind }) => kind === "version-replaced");
    const [late, theirs] = [await begin({ process: key }), await begin({ process: key }, "second")];
    await publish(theirs, { revision: 1 }, "second");
    expect(await told("admin")).toEqual([]);
    await api.publish(review(key, "ben"));
    await publish(late, { revision: 1, overVersion: 3 });
    expect(await told("second")).toMatchObject([{ actor: "admin", change: { changes: { version: { after: 4 } } } }]);
    expect(await told("admin")).toEqual([]);
  });

  test("whoever's draft is discarded is told, and nobody is of their own", async () => {
    const key = await published();
    const told = async (who) =>
      (await api.get(who, "/notifications")).body.items.filter(({ kind }) => kind === "draft-discarded");
    const drafts = [
      await begin({ process: key }, "second"),
      await begin({ name: "New" }, "second"),
      await begin({ process: key }),
    ];
    for (const path of drafts) expect((await api.call("admin", "DELETE", path)).status).toBe(200);
    expect(await told("second")).toMatchObject([{ actor: "admin" }, { actor: "admin" }]);
    expect(await told("admin")).toEqual([]);
  });

  test("publishing leaves alone the access settings that were changed beside the draft", async () => {
    const key = await published({ everyoneMayStart: true });
    const draft = await begin({ process: key, access: { allowOverride: false } });
    await api.context.prisma.process.updateMany({ where: { key }, data: { everyoneMayStart: false } });
    await publish(draft, { revision: 1 });
    expect(await row(key)).toMatchObject({ latestVersion: 2, everyoneMayStart: false, allowOverride: false });
  });

  test("a suspended process stays suspended", async () => {
    const key = await published();
    const processId = (await row(key)).id;
    await setProcessSuspended(api.context, await api.viewer("admin"), {
      processId,
      suspended: true,
      includeRequests: false,
    });
    expect((await publish(await begin({ process: key }), { revision: 1 })).status).toBe(201);
    expect(await problemOf(api.post("admin", "/requests", { process: key }))).toBe("409 suspended");
  });

  test("a draft never becomes a version of another process", async () => {
    const [key, other] = [await published(), await published()];
    const renamed = await begin({ process: key, xml: review(other) });
    const twin = await begin({ xml: review(other) });
    const processOf = (xml) => /<process.*<\/process>/s.exec(xml)[0];
    const beside = element("process", { id: other }, start().replace('"start"', '"a"'), end("b"), flow("a", "b"));
    const both = await begin({ process: key, xml: definitions(beside, processOf(review(key))) });

    expect(await problemOf(publish(renamed, { revision: 1 }))).toBe("409 process-renamed");
    expect(await problemOf(publish(twin, { revision: 1 }))).toBe("409 process-exists");
    expect((await publish(both, { revision: 1 })).body.processes).toEqual([{ key, version: 2 }]);
    expect(await row(other)).toMatchObject({ latestVersion: 1 });
  });

  test("an old version is restored as the next one", async () => {
    const key = await published();
    await api.publish(review(key, "ben"));
    await publish(await begin({ process: key, version: 1 }), { revision: 1 });
    expect(await row(key)).toMatchObject({ latestVersion: 3 });
    expect(await asked(key)).toBe("ana");
  });

  test("a process's own admin drafts that process only, and adds nothing that reaches outside it", async () => {
    const call = (calledElement) => element("callActivity", { id: "call", calledElement });
    const key = await api.publish(review("owned", "ana", call("ledger")), { admins: ["owner"] });
    const other = await published();
    const foreign = await begin({ process: other });
    expect(await problemOf(api.post("owner", "/process-drafts", { name: "Mine" }))).toBe("403 forbidden");
    expect(await problemOf(api.post("owner", "/process-drafts", { process: other }))).toBe("403 forbidden");
    expect(await problemOf(api.get("owner", foreign))).toBe("404 not-found");

    const tried = async (body) => publish(await begin({ process: key, ...body }, "owner"), { revision: 1 }, "owner");
    const mail = component("work", { type: "mail", to: "ana@example.com", text: "Hello" });
    const assign = component("work", { type: "assign", outputs: [{ name: "seen", value: "yes" }] });
    const script = element("scriptTask", { id: "work", scriptFormat: "javascript" }, "<script>1</script>");
    for (const added of [
      [call("payroll")],
      ...[externalTask("work", "pay"), serviceTask("work", "acme.Pay"), script, mail].map((work) => [
        call("ledger"),
        work,
      ]),
    ])
      expect(await problemOf(tried({ xml: review(key, "ana", ...added) }))).toBe("403 reaches-outside");
    expect(await problemOf(tried({ access: { admins: ["owner", "ben"] } }))).toBe("403 forbidden");
    expect((await api.get("owner", "/process-drafts")).body.items.map(({ process }) => process)).toEqual(
      Array(6).fill(key),
    );
    expect((await tried({ xml: review(key, "ben", call("ledger"), assign) })).status).toBe(201);
  });
});
