import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, end, exclusive, field, flow, showing, start, userTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { formOf, useRest } from "../api/engine-rest/rest.js";
import { approval } from "./drafts/support.js";

const fileOf = (key, { step = "vote", asked = ["ana", "ben"] } = {}) =>
  bpmn(key, start(field("salary")), approval(step, "Board", asked), end(), chain("start", step, "end"));
const settings = { veto: ["ana"], fields: [{ name: "salary", access: "hidden" }] };

onDatabase((database) => {
  const rest = useRest(database, { ana: {}, ben: {}, cy: {} });
  const { api } = rest;
  const as = async (name, input) => servicesOver(api.context)[name](await api.viewer("admin"), input);
  const stepPath = (key) => `/processes/${key}/step-settings?step=vote`;
  const lostIn = ({ body }) => body.lost?.map(({ step, setting }) => `${step} ${setting}`);
  async function uploaded(key) {
    await api.upload(fileOf(key));
    return (await api.context.prisma.process.findFirstOrThrow({ where: { key } })).id;
  }
  async function withVeto(key) {
    const processId = await uploaded(key);
    await api.call("admin", "PUT", stepPath(key), { version: 1, settings });
    return processId;
  }
  const newDraft = async (draft) => (await api.post("admin", "/process-drafts", draft)).body;
  const publishDraft = ({ id, revision }) => api.post("admin", `/process-drafts/${id}/publish`, { revision });

  test("the original file does not undo a veto and a hidden field, at any door", async () => {
    await withVeto("pay");
    const file = fileOf("pay");
    const both = ["vote veto", "vote fields"];
    expect(lostIn(await api.upload(file))).toEqual(both);
    expect(lostIn(await api.upload(fileOf("pay", { step: "renamed" })))).toEqual(both);
    expect(await rest.refusal("POST", "/deployment/create", formOf({ "pay.bpmn": file }))).toContain('veto at "Board"');
    expect((await refusalOf(api.context.engine.deploy({ bytes: Buffer.from(file) }))).code).toBe("settings-lost");
    expect(lostIn(await api.post("admin", "/process-drafts", { process: "pay", xml: file }))).toEqual(both);
    const { id } = await newDraft({ process: "pay" });
    expect(lostIn(await api.call("admin", "PUT", `/process-drafts/${id}/xml?revision=1`, file))).toEqual(both);
    const { findings } = (await api.post("admin", "/processes/check", file)).body;
    expect(findings).toMatchObject(["veto", "fields"].map(() => ({ rule: "settings-lost", severity: "error" })));
    expect((await api.get("admin", stepPath("pay"))).body).toMatchObject({ version: 2, settings });
  });

  test("a file that was downloaded keeps them, and they stay protected until an admin discards them", async () => {
    const processId = await withVeto("kept");
    const { bytes } = await as("downloadVersion", { processId, version: 2 });
    expect((await api.upload(Buffer.from(bytes).toString().replace('"ben"', '"cy"'))).status).toBe(201);
    expect(await problemOf(api.upload(fileOf("kept")))).toBe("409 settings-lost");
    expect((await api.upload(fileOf("kept"), "admin", "?discardSettings=true")).status).toBe(201);
    expect((await api.upload(fileOf("kept"))).status).toBe(201);
  });

  test("so are a policy, a handover and what a draft changed", async () => {
    const policy = { step: "vote", version: 1, policy: "count", settings: { count: 2 } };
    const approvers = ["ana", "ben"].map((id) => ({ kind: "person", id }));
    const processId = await uploaded("policy");
    await as("savePolicy", { ...policy, processId, approvers, sequential: true, rejectionEndsRequest: true });
    expect(lostIn(await api.upload(fileOf("policy")))).toEqual(["vote policy", "vote order"]);

    await uploaded("drafted");
    await publishDraft(await newDraft({ process: "drafted", xml: fileOf("drafted", { asked: ["ana", "admin"] }) }));
    expect(lostIn(await api.upload(fileOf("drafted")))).toEqual(["vote people"]);
    expect((await api.upload(fileOf("drafted", { asked: ["admin"] }))).status).toBe(201);

    await uploaded("shown");
    const xml = fileOf("shown").replace("<startEvent", `${showing({ name: "budget", label: "Budget" })}<startEvent`);
    await publishDraft(await newDraft({ process: "shown", xml }));
    expect(lostIn(await api.upload(fileOf("shown")))).toEqual(["shown shown"]);

    await uploaded("handed");
    await as("handOverAll", { person: "ben", to: "cy" });
    expect(lostIn(await api.upload(fileOf("handed")))).toEqual(["vote people"]);
    const drafted = { process: "handed", xml: fileOf("handed", { asked: ["cy"] }), discardSettings: true };
    await publishDraft(await newDraft(drafted));
    expect(lostIn(await api.upload(fileOf("handed")))).toEqual(["vote people"]);
    expect((await api.upload(fileOf("handed", { asked: ["admin"] }))).status).toBe(201);
  });

  test("so are a threshold, a group and a start form that drafts changed, however many drafts ago", async () => {
    const tiered = ({ limit = 1000, group = "staff", fields = ["amount"] } = {}) =>
      bpmn(
        "tiers",
        start(...fields.map((name) => field(name, "long"))),
        [exclusive("size", "size-end"), userTask("check", undefined, { "flowable:candidateGroups": group }), end()],
        [chain("start", "size", "end"), flow("size", "check", `\${amount >= ${limit}}`), flow("check", "end")],
      );
    await api.upload(tiered());
    const changes = { group: "board", fields: ["amount", "days"] };
    for (const limit of [500, 200])
      await publishDraft(await newDraft({ process: "tiers", xml: tiered({ ...changes, limit }) }));
    expect(lostIn(await api.upload(tiered()))).toEqual(["tiers form", "size conditions", "check people"]);
    expect((await api.upload(tiered({ ...changes, limit: 300 }))).status).toBe(201);
  });

  const doors = {
    upload: (key) => api.upload(fileOf(key)),
    library: (key) => api.context.engine.deploy({ bytes: Buffer.from(fileOf(key)) }),
    draft: async (key) => publishDraft(await newDraft({ process: key })),
    camunda: (key) => rest.deploy(fileOf(key)),
    timed: (key) => rest.deploy(fileOf(key), { "deployment-activation-time": inHours(2) }),
  };
  const inHours = (hours) => new Date(+rest.clock.now() + hours * 3_600_000).toISOString().replace("Z", "+0000");

  test.for(Object.keys(doors))("a suspension stays through %s, also one that is set for later", async (door) => {
    for (const [key, executionDate] of [[`${door}-now`], [`${door}-later`, inHours(1)]]) {
      await uploaded(key);
      await rest.put(`/process-definition/key/${key}/suspended`, { suspended: true, executionDate });
      await doors[door](key);
      rest.clock.move("PT3H");
      await api.context.engine.runDueJobs();
      expect(await rest.get(`/process-definition/key/${key}`), key).toMatchObject({ version: 2, suspended: true });
    }
  });
});
