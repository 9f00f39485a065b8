// Runs Camunda's Java client against the built product. It needs Java 17 and Maven, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { parse, stringify } from "lossless-json";
import { dispatch, external, payout } from "../server/api/engine-rest/models.js";
import { dataFolder, startApp } from "../support/app.js";
import { straight } from "../support/models.js";
import { password } from "../support/passwords.js";

const here = (name) => join(import.meta.dirname, name);
const classPath = join(dataFolder(), "class-path");
const resolving = ["-q", "-B", "-f", here("pom.xml"), "dependency:build-classpath", `-Dmdep.outputFile=${classPath}`];
execFileSync("mvn", resolving, { stdio: "inherit" });

const app = await startApp();
const base = `${app.url}/engine-rest`;
const worker = spawn("java", ["-cp", readFileSync(classPath, "utf8"), here("Worker.java")], {
  env: { ...process.env, ENGINE_REST: base, PASSWORD: password },
  stdio: "inherit",
});
after(() => worker.kill() && app.stop());

async function call(path, body) {
  const headers = { authorization: `Basic ${btoa(`admin:${password}`)}` };
  const response = await fetch(base + path, { method: body ? "POST" : "GET", headers, body });
  const text = await response.text();
  assert.ok(response.ok, `${path}: ${text}`);
  return text;
}

/** Numbers stay as they were written. */
const json = async (path, body) => parse(await call(path, body));

/** Answers with the request's variables by name, once the worker has left it no external task. */
async function worked(model, variables) {
  const form = new FormData();
  form.set("model", new Blob([model]), "model.bpmn");
  const [definition] = Object.keys((await json("/deployment/create", form)).deployedProcessDefinitions);
  const { id } = await json(`/process-definition/${definition}/start`, stringify({ variables }));
  for (let tries = 0; (await json(`/external-task?processInstanceId=${id}`)).length; tries++) {
    assert.ok(tries < 600, "The worker did not finish.");
    await setTimeout(100);
  }
  const stored = await json(`/history/variable-instance?processInstanceId=${id}`);
  return Object.fromEntries(stored.map((variable) => [variable.name, variable]));
}

test("it completes the task that each amount leads to", async () => {
  for (const [value, vehicle] of [
    [1, "bike"],
    [2, "van"],
    [555, "truck"],
  ]) {
    const { sent } = await worked(dispatch("dispatch"), { parcels: { value, type: "long" } });
    assert.equal(sent.value, `${value} by ${vehicle}`);
  }
});

test("it reads and writes every type", async () => {
  const variables = {
    text: { type: "String", value: "审批" },
    small: { type: "Short", value: 7 },
    count: { type: "Integer", value: 7 },
    staffId: { type: "Long", value: 9007199254740993n },
    whole: { type: "Double", value: 2 },
    share: { type: "Double", value: 0.25 },
    urgent: { type: "Boolean", value: true },
    nothing: { type: "Null", value: null },
    due: { type: "Date", value: "2030-03-01T09:30:00.250+0000" },
    stamp: { type: "Bytes", value: "AP8=" },
    lines: { value: [1, "two"] },
    order: { value: { total: 3 } },
    scan: { type: "File", value: btoa("paid"), valueInfo: { filename: "scan.txt" } },
  };
  const stored = await worked(straight("copier", external("copy", "copy")), variables);
  // The client names a list's or a map's Java class in its own way, so `valueInfo` is not compared.
  const shown = ({ type, value }) => stringify({ type, value });
  for (const name of Object.keys(variables)) assert.equal(shown(stored[`${name}Copy`]), shown(stored[name]), name);
  assert.equal(String(stored.staffIdCopy.value), "9007199254740993");
  assert.equal(stored.scanCopy.valueInfo.filename, "scan.txt");
  assert.equal(await call(`/history/variable-instance/${stored.scanCopy.id}/data`), "paid");
});

test("it sets a variable, unlocks, fails, extends its lock and throws a BPMN error", async () => {
  const { seen, code, reason } = await worked(payout("payout"), {});
  assert.deepEqual([seen.value, code.value, reason.value], [true, "no-funds", "Bank is down"]);
});
