import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { handOverAll } from "../../../server/absences/handover/handover.ts";
import { run as checkCommand } from "../../../server/boot/cli/check.ts";
import { saveBindings } from "../../../server/processes/bindings.ts";
import { checkProcessDraft } from "../../../server/processes/drafts/check.ts";
import { createProcessDraft } from "../../../server/processes/drafts/drafts.ts";
import { publishProcessDraft } from "../../../server/processes/drafts/publish.ts";
import { checkFile, uploadProcess } from "../../../server/processes/files.ts";
import { processOverview } from "../../../server/processes/overview.ts";
import { savePolicy } from "../../../server/processes/policy.ts";
import { saveStepSettings } from "../../../server/processes/step-settings.ts";
import { onDatabase } from "../../support/databases.js";
import { temporaryFolder } from "../../support/folders.js";
import { serviceTask, straight } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { formOf, useRest } from "../api/engine-rest/rest.js";
import { approval, component } from "./drafts/support.js";

/** One fault for each thing that a check can need. */
const faulty = (key) =>
  straight(
    key,
    approval("vote", "Vote", ["ana", "ghost"], ["count", { count: 3 }]),
    component("call", { type: "http", url: "https://bank.example/pay" }),
    component("total", { type: "script", source: "total = (" }),
    serviceTask("book", "com.example.Book"),
  );

const listed = ({ findings }) => findings.map(({ rule, elementId }) => `${rule} ${elementId}`);
const worded = ({ findings }) => findings.map(({ severity, message }) => `${severity}: ${message}`);

/** With a setting that no model uses, so that it checks settings as a server would. */
async function onCommandLine(xml, secret = "unused") {
  vi.stubEnv("COUNTERSIGN_SECRET_OTHER", secret || undefined);
  const file = join(temporaryFolder(), "faulty.bpmn");
  writeFileSync(file, xml);
  const printed = vi.spyOn(console, "log").mockImplementation(() => {});
  const code = await checkCommand({ operands: [file], options: { json: true, strict: true } });
  return { code, ...JSON.parse(printed.mock.lastCall[0])[0] };
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

onDatabase((database) => {
  const rest = useRest(database, { ana: {}, leaver: {} });
  const { api } = rest;
  const asAdmin = async (useCase, input) => useCase(api.context, await api.viewer("admin"), input);
  const publishing = ({ id, revision }) => asAdmin(publishProcessDraft, { draftId: id, revision });

  test("a file's warnings are the same at every door", async () => {
    const xml = faulty("warned");
    const bytes = Buffer.from(xml);
    const checked = await asAdmin(checkFile, { bytes });
    expect(listed(checked)).toEqual([
      "impossible-rule vote",
      "unknown-person vote",
      "not-configured call",
      "script-syntax total",
    ]);
    const same = (answer) => expect(worded(answer)).toEqual(worded(checked));

    const draft = await asAdmin(createProcessDraft, { xml });
    same(await asAdmin(checkProcessDraft, draft.id));
    const published = await publishing(draft);
    same(published);
    const [{ processId }] = published.processes;
    same(await asAdmin(uploadProcess, { bytes }));
    same((await api.upload(xml)).body);
    same(await publishing(await asAdmin(createProcessDraft, { processId, version: 1 })));
    same(await asAdmin(saveBindings, { processId, bindings: { "com.example.Book": { kind: "nothing" } } }));

    // These doors answer with no findings, and the process's page shows them.
    const step = { processId, step: "vote" };
    const rule = { policy: "count", settings: { count: 3 }, sequential: false, rejectionEndsRequest: true };
    const approvers = ["leaver", "ghost"].map((id) => ({ kind: "person", id }));
    await rest.deploy(xml);
    await asAdmin(savePolicy, { ...step, ...rule, approvers, version: 6 });
    await asAdmin(saveStepSettings, { ...step, settings: { keepsVotes: true }, version: 7 });
    await asAdmin(handOverAll, { person: "leaver", to: "ana", comment: "Has left" });
    const overview = await asAdmin(processOverview, { processId });
    expect(overview.version).toBe(9);
    expect(listed(overview)).toEqual(listed(checked));

    const offline = await onCommandLine(xml);
    expect(offline).toMatchObject({ code: 1, unbound: checked.unbound });
    expect(offline.findings).toEqual(checked.findings.filter(({ rule }) => rule !== "unknown-person"));
  });

  test("a file with an error is refused at every door, with the findings that a check makes of the file alone", async () => {
    const xml = faulty("refused").replace('targetRef="book"', 'targetRef="nowhere"');
    const bytes = Buffer.from(xml);
    const checked = await asAdmin(checkFile, { bytes });
    const [error, ...others] = listed(checked);
    expect(error).toBe("broken-reference total-book");
    expect(others).toEqual(["unknown-person vote", "not-configured call", "script-syntax total"]);
    const draft = await asAdmin(createProcessDraft, { xml });
    expect(worded(await asAdmin(checkProcessDraft, draft.id))).toEqual(worded(checked));
    expect(listed(await onCommandLine(xml))).toEqual([error, ...others.slice(1)]);

    const same = (answer) => expect(worded(answer)).toEqual(worded(checked).slice(0, 1));
    same(await refusalOf(publishing(draft)));
    same(await refusalOf(asAdmin(uploadProcess, { bytes })));
    same((await api.upload(xml)).body);
    const { status, body } = await rest.call("POST", "/deployment/create", formOf({ "a.bpmn": xml }));
    const { errors, warnings } = body.details["a.bpmn"];
    expect(status).toBe(400);
    expect({ errors, warnings }).toMatchObject({ errors: [{ message: checked.findings[0].message }], warnings: [] });
    expect(await api.context.prisma.process.count({ where: { key: "refused" } })).toBe(0);
  });

  test("a check knows who may start the process, as an upload does", async () => {
    const xml = straight("upward", approval("vote", "Vote", ["manager"]));
    await api.publish(xml, { starterPeople: ["ana"] });
    expect(listed(await asAdmin(checkFile, { bytes: Buffer.from(xml) }))).toEqual(["no-manager vote"]);
  });
});

test("the command line reads the settings that components need, and no others", async () => {
  const xml = straight(
    "configured",
    component("call", { type: "http", url: "https://bank.example/pay?key=${secret('bank-key')}" }),
    component("book", { type: "sql", dataSource: "ledger", statement: "select 1" }),
    component("tell", { type: "mail", to: "ana@example.com", text: "Paid" }),
  );
  expect(await onCommandLine(xml, "")).toMatchObject({ code: 0, findings: [] });
  expect((await onCommandLine(xml)).findings.map(({ subject }) => subject)).toEqual([
    "COUNTERSIGN_ALLOWED_HOSTS=bank.example:443",
    "COUNTERSIGN_SECRET_BANK_KEY",
    "COUNTERSIGN_DATA_SOURCE_LEDGER",
    "COUNTERSIGN_SMTP_URL",
  ]);
  const settings = {
    COUNTERSIGN_ALLOWED_HOSTS: "bank.example:443",
    COUNTERSIGN_SECRET_BANK_KEY: "a key",
    COUNTERSIGN_DATA_SOURCE_LEDGER: "postgres://ledger.example/ledger",
    COUNTERSIGN_SMTP_URL: "smtp://mail.example",

    PORT: "not a port",
  };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  expect(await onCommandLine(xml)).toMatchObject({ code: 0, findings: [] });
});
