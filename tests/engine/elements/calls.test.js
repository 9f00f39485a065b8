import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { element, exclusive, extensions, serviceTask, start } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { call, file, model, parameters, passIn, passOut, path, process, stepsOf, task, through } from "./drawing.js";

const callee = (key, step, attributes = {}) => element("process", { id: key, ...attributes }, through(key, task(step)));
const caller = (key, attributes, ...children) =>
  process("caller", path(start(), call("call", key, attributes, children), task("next")));

onDatabase((database) => {
  const office = useOffice(database);
  const variablesAt = async (request, person) => {
    const seen = await office.integration.variables({ requestId: request.id, taskId: await request.taskOf(person) });
    return Object.fromEntries([...seen].map(([name, { value }]) => [name, value]));
  };

  test("a called process sees only what is passed in, and its caller only what is passed out", async () => {
    const mappings = extensions(
      passIn({ source: "amount", target: "sum" }),
      passIn({ sourceExpression: "${amount * 2}", target: "double" }),
      passIn({ source: "unset", target: "nothing" }),
      passOut({ source: "note", target: "remark" }),
    );
    const request = await office.start(file(caller("check", {}, mappings), callee("check", "ana")), { amount: 5 });
    expect(await variablesAt(request, "ana")).toEqual({ sum: 5, double: 10n, nothing: null });
    await request.complete("ana", { variables: { note: "fine", amount: 0 } });
    expect(await request.variables()).toEqual({ initiator: "rita", amount: 5, remark: "fine" });
  });

  test("an in mapping overrides an inherited variable", async () => {
    const mapping = extensions(passIn({ sourceExpression: "own", target: "b" }));
    const xml = file(caller("check", { "flowable:inheritVariables": true }, mapping), callee("check", "ana"));
    expect(await variablesAt(await office.start(xml, { a: 1, b: 2 }), "ana")).toEqual({
      initiator: "rita",
      a: 1,
      b: "own",
    });
  });

  test("a local in mapping reads the call's own inputs and nothing else", async () => {
    const calling = (mapping) => {
      const children = parameters({ inputs: { own: "x" } }).replace(
        "</ext",
        `${passIn({ ...mapping, local: true })}$&`,
      );
      return office.start(file(caller("check", {}, children), callee("check", "ana")), { amount: 5 });
    };
    expect(await variablesAt(await calling({ variables: "all" }), "ana")).toEqual({ own: "x" });
    const outside = calling({ sourceExpression: "${own}${amount}", target: "sum" });
    expect(await refusalOf(outside)).toMatchObject({ code: "unknown-variable", variable: "amount" });
  });

  test("each binding calls its own version", async () => {
    await office.deploy(file(callee("versioned", "first", { "flowable:versionTag": "old" })));
    await office.deploy(file(callee("versioned", "second")));
    await office.deploy(file(caller("versioned", { "flowable:sameDeployment": true }), callee("versioned", "third")));
    await office.deploy(file(callee("versioned", "fourth")));
    const { tasks } = await office.engine.start({ process: "caller" });
    expect(tasks.map(({ step }) => step)).toEqual(["third"]);

    const calling = (by, name, value) =>
      office.start(file(caller("${key}", { "flowable:calledElementBinding": by, [`flowable:${name}`]: value })), {
        key: "versioned",
      });
    expect(await stepsOf(await calling("latest"))).toEqual(["fourth"]);
    expect(await stepsOf(await calling("version", "calledElementVersion", "${1 + 1}"))).toEqual(["second"]);
    expect(await stepsOf(await calling("versionTag", "calledElementVersionTag", "old"))).toEqual(["first"]);
    expect(await refusalOf(calling("version", "calledElementVersion", "9"))).toMatchObject({
      code: "call-failed",
      message: '"call" calls the process "versioned", which is not deployed in version 9.',
    });
  });

  test("a call stays in its tenant, and takes a process with none only if it says so", async () => {
    await office.deploy(file(callee("shared", "common")));
    await office.deploy(file(callee("shared", "southern")), { tenant: "south" });
    const from = (tenant, fallsBack) =>
      office.start(file(caller("shared", { "flowable:fallbackToDefaultTenant": fallsBack })), {}, { tenant });
    expect(await refusalOf(from("north", false))).toMatchObject({ code: "call-failed" });
    expect(await stepsOf(await from("north", true))).toEqual(["common"]);
    expect(await stepsOf(await from("south", true))).toEqual(["southern"]);
  });

  test("a process that names unbound code cannot be called", async () => {
    await office.deploy(model("hosted", through("hosted", serviceTask("post", "com.example.Post"))));
    expect(await refusalOf(office.start(file(caller("hosted"))))).toMatchObject({
      code: "unbound",
      unbound: ["com.example.Post"],
    });
  });

  test("a process can call itself 50 deep and no deeper", async () => {
    const xml = model(
      "recursive",
      path(start(), exclusive("more"), "${left == 0}", task("bottom")),
      path(
        "more",
        "${left > 0}",
        call("call", "recursive", {}, extensions(passIn({ sourceExpression: "${left - 1}", target: "left" }))),
      ),
    );
    const request = await office.start(xml, { left: 50 });
    await request.complete("bottom");
    expect(await request.status()).toBe("completed");
    expect(await refusalOf(office.start(xml, { left: 51 }))).toMatchObject({ code: "limit-reached", limit: 50 });
  });

  test("cancelling a request closes the tasks of its called processes", async () => {
    const request = await office.start(file(caller("check"), callee("check", "ana")));
    await office.engine.cancel({ requestId: request.id });
    expect(await request.states("ana")).toEqual(["ana cancelled"]);
  });
});
