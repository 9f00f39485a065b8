import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { element, straight } from "../../../support/models.js";
import { review } from "./models.js";
import { formOf, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);
  const create = (files, fields) => rest.post("/deployment/create", formOf(files, fields));
  const versionsIn = ({ deployedProcessDefinitions }) =>
    Object.values(deployedProcessDefinitions ?? {}).map(({ key, version }) => `${key} ${version}`);

  test("the Modeler's calls: probe, deploy, deploy again unchanged, run", async () => {
    expect(await rest.get("/deployment?maxResults=0")).toEqual([]);
    const process = { id: "trip", name: "Trip", "camunda:versionTag": "spring", "camunda:historyTimeToLive": "180" };
    const files = { "trip.bpmn": review(process), "trip.form": "{}" };
    const fields = {
      "deployment-name": "trip",
      "deployment-source": "Camunda Modeler",
      "enable-duplicate-filtering": "true",
    };
    const first = await create(files, fields);
    const [id] = Object.keys(first.deployedProcessDefinitions);
    expect(id).toMatch(/^trip:1:/);
    expect(first).toEqual({
      id: expect.any(String),
      name: "trip",
      source: "Camunda Modeler",
      deploymentTime: "2030-01-07T09:00:00.000+0000",
      tenantId: null,
      links: [{ method: "GET", rel: "self", href: `${rest.url()}/deployment/${first.id}` }],
      deployedProcessDefinitions: {
        [id]: {
          id,
          key: "trip",
          category: "urn:example",
          description: null,
          name: "Trip",
          version: 1,
          resource: "trip.bpmn",
          deploymentId: first.id,
          diagram: null,
          suspended: false,
          tenantId: null,
          versionTag: "spring",
          historyTimeToLive: 180,
          startableInTasklist: true,
        },
      },
      deployedCaseDefinitions: null,
      deployedDecisionDefinitions: null,
      deployedDecisionRequirementsDefinitions: null,
    });
    expect(await create(files, fields)).toEqual({ ...first, deployedProcessDefinitions: null });
    const started = await rest.post(`/process-definition/${id}/start`, { businessKey: null, variables: null });
    expect(await rest.stepsOf(started)).toEqual(["review"]);
  });

  test("one changed file deploys them all, or only itself", async () => {
    const files = (name) => ({ "a.bpmn": review("a"), "b.bpmn20.xml": review("b", { name }) });
    const filtered = { "deployment-name": "pair", "enable-duplicate-filtering": "true" };
    expect(versionsIn(await create(files("One"), filtered))).toEqual(["a 1", "b 1"]);
    expect(versionsIn(await create(files("Two"), filtered))).toEqual(["a 2", "b 2"]);
    const changedOnly = { "deployment-name": "pair", "deploy-changed-only": "true" };
    expect(versionsIn(await create(files("Three"), changedOnly))).toEqual(["b 3"]);
    expect(versionsIn(await create(files("Three"), { "deployment-name": "pair" }))).toEqual(["a 3", "b 4"]);

    const versions = async (filters) => (await rest.get("/process-definition", filters)).map(({ version }) => version);
    expect(await versions({ keysIn: "a,b", latestVersion: true })).toEqual([3, 4]);
    expect(await versions({ key: "b", latest: true })).toEqual([4]);
    expect(await versions({ key: "b", ver: 2 })).toEqual([2]);
    expect(await versions({ key: "a", sortBy: "version", sortOrder: "desc" })).toEqual([3, 2, 1]);
  });

  test("resources come back byte for byte, and a name stays a name", async () => {
    const bytes = Buffer.from([0, 255, 13, 10, 128]);
    const { id } = await create({ "forms/盖章 (1).png": bytes, "kept.bpmn": review("kept") });
    const resources = await rest.get(`/deployment/${id}/resources`);
    expect(resources.map(({ name }) => name)).toEqual(["forms/盖章 (1).png", "kept.bpmn"]);
    const data = await rest.call("GET", `/deployment/${id}/resources/${resources[0].id}/data`);
    expect(data.bytes).toEqual(bytes);
    expect(data.headers.get("content-disposition")).toBe(
      "attachment; filename*=UTF-8''forms%2F%E7%9B%96%E7%AB%A0%20%281%29.png",
    );
    expect(await rest.refusal("GET", `/deployment/another/resources/${resources[0].id}`)).toMatch(/^404 /);
    expect((await rest.get("/process-definition/key/kept/xml")).bpmn20Xml).toBe(review("kept"));
  });

  test("a faulty model is a ParseException that points at its element, and no file of the bundle is kept", async () => {
    const before = await everyRow(database);
    const faulty = straight("faulty", element("adHocSubProcess", { id: "odd" }));
    const { status, body } = await rest.call(
      "POST",
      "/deployment/create",
      formOf({ "good.bpmn": review("good"), "faulty.bpmn": faulty }),
    );
    expect([status, body.type]).toEqual([400, "ParseException"]);
    expect(body.message).toMatch(/^ENGINE-09005 Could not parse BPMN process\..*adHocSubProcess.*faulty\.bpmn/s);
    expect(body.details["faulty.bpmn"].errors[0]).toMatchObject({ mainElementId: "odd", line: 3 });
    expect(body.details["good.bpmn"].errors).toEqual([]);
    expect(await everyRow(database)).toEqual(before);
  });

  test.each([
    ["no file", formOf({}, { "deployment-name": "empty" }), /^400 .*at least one file/],
    ["a part with no file name", formOf({}, { model: "<definitions/>" }), /^400 .*"model" has no file name/],
    ["a body that is no form", { name: "x" }, /^400 .*multipart/],
    ["an oversized model", formOf({ "big.bpmn": " ".repeat(5 * 2 ** 20 + 1) }), /^413 .*"big.bpmn".*5 MB/],
  ])("%s is refused", async (_, body, refusal) => {
    expect(await rest.refusal("POST", "/deployment/create", body)).toMatch(refusal);
  });

  test("a deployment with an activation time starts nothing until then", async () => {
    await rest.deploy(review("later"), { "deployment-activation-time": "2030-01-07T18:00:00.000+0800" });
    expect(await rest.refusal("POST", "/process-definition/key/later/start")).toMatch(/^500 Suspended/);
    rest.clock.move("PT1H");
    await rest.api.context.engine.runDueJobs();
    expect(await rest.post("/process-definition/key/later/start")).toMatchObject({ definitionKey: "later" });
  });

  test("deleting needs cascade while requests run; it cancels them, keeps their history and uncovers the last version", async () => {
    const older = await rest.deploy(review("gone"));
    const newer = await rest.deploy(review("gone"));
    const { id } = await rest.start(newer);
    const path = `/deployment/${newer.deploymentId}`;
    expect(await rest.refusal("DELETE", path)).toMatch(/^500 .*still running/);
    await rest.delete(`${path}?cascade=true&skipCustomListeners=true&skipIoMappings=true`);

    for (const gone of [path, `/process-definition/${newer.id}`, `/process-instance/${id}`])
      expect(await rest.refusal("GET", gone)).toMatch(/^404 /);
    expect(await rest.refusal("DELETE", path)).toMatch(/^404 /);
    expect(await rest.get(`/history/process-instance/${id}`)).toMatchObject({ state: "EXTERNALLY_TERMINATED" });
    expect(await rest.get("/process-definition/key/gone")).toEqual(older);
  });
});
