import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  adding,
  boundary,
  element,
  exclusive,
  extensions,
  loop,
  parallel,
  policy,
  start,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import {
  call,
  dialects,
  file,
  message,
  model,
  passIn,
  passOut,
  path,
  process,
  startAt,
  stepsAfter,
  stepsOf,
  subProcess,
  task,
  through,
} from "./drawing.js";

const vote = (voter) =>
  userTask("vote", voter, {}, extensions(policy("all-pass", {}, { rejectionEndsRequest: false })));
const routed = (from) => [
  path(from, exclusive("route"), "${nextSeqId == 'accept'}", task("pay")),
  path("route", "${nextSeqId != 'accept'}", task("refuse")),
];
const orders = [
  ["ana", "ben"],
  ["ben", "ana"],
];

const passing = extensions(
  passIn({ source: "user", target: "user" }),
  passOut({ source: "nextSeqId", target: "nextSeqId" }),
);
const committee = process("committee", through("committee", vote("${user}")));
const callFor = (user) => call(user, "committee", {}, passing.replace('source="user"', `sourceExpression="${user}"`));
const forEach = (activity) => file(process("paying", path(start(), activity), routed("each")), committee);
const subProcessFor = (options) =>
  subProcess(
    "each",
    loop("users", options),
    through("each", userTask("own", "${user}", {}, extensions(policy("all-pass")))),
  );

/** In each, Ana and Ben have a step of their own, and `pay` follows only if both accept. */
const shapes = {
  "parallel calls": file(
    process(
      "paying",
      path(start(), parallel("fork"), callFor("ana"), parallel("join")),
      path("fork", callFor("ben"), "join"),
      routed("join"),
    ),
    committee,
  ),
  "paths that end inside a subprocess": model(
    "paying",
    path(
      start(),
      subProcess("sub", path(startAt("in"), vote("ana")), path("in", vote("ben").replace("vote", "other"))),
    ),
    routed("sub"),
  ),
  "parallel subprocesses": forEach(subProcessFor()),
  "subprocesses in order": forEach(subProcessFor({ sequential: true })),
  "subprocesses with a completion condition that counts": forEach(
    subProcessFor({ until: "${nrOfCompletedInstances == nrOfInstances}" }),
  ),
  "parallel instances of a call": forEach(call("each", "committee", {}, passing, loop("users"))),
  "instances of a call in order": forEach(call("each", "committee", {}, passing, loop("users", { sequential: true }))),
};

onDatabase((database) => {
  const office = useOffice(database);
  async function decide(xml, users, against) {
    const request = await office.start(xml, { users });
    for (const user of users) await (user === against ? request.reject(user) : request.approve(user));
    return request;
  }

  describe.each(Object.keys(dialects))("in the dialect %s", (dialect) => {
    test.each(Object.keys(shapes))("a rejection survives %s, whoever is last", async (shape) => {
      const xml = dialects[dialect](shapes[shape]);
      for (const users of orders) {
        const request = await decide(xml, users, "ana");
        expect(await stepsOf(request), `${users}`).toEqual(["refuse"]);
        await request.complete("refuse");
        expect(await request.read()).toMatchObject({ status: "rejected", variables: { nextSeqId: "reject" } });
      }
      const request = await decide(xml, orders[0]);
      await stepsAfter(request, "pay");
      expect(await request.status()).toBe("approved");
    });
  });

  test.each([false, true])("an outcome variable keeps a rejection too (in order: %s)", async (sequential) => {
    const xml = model(
      "plain",
      path(
        start(),
        subProcess("each", loop("users", { sequential }), through("each", userTask("review", "${user}"))),
        exclusive("route"),
      ),
      path("route", "${approved}", task("pay")),
      path("route", "${!approved}", task("refuse")),
    );
    expect(await stepsOf(await decide(xml, orders[0], "ana"))).toEqual(["refuse"]);
  });

  test.each([false, true])(
    "a completion condition on the verdict lets one yes decide (in order: %s)",
    async (sequential) => {
      const xml = forEach(subProcessFor({ sequential, until: "${nextSeqId == 'accept'}" }));
      expect(await stepsOf(await decide(xml, orders[0], "ana"))).toEqual(["pay"]);
    },
  );

  test.each([false, true])("a second pass forgets the first one's rejection (in order: %s)", async (sequential) => {
    const request = await decide(
      adding(model("again", path(start(), subProcessFor({ sequential })), routed("each")), path("refuse", "each")),
      orders[0],
      "ana",
    );
    await request.complete("refuse");
    for (const user of orders[0]) await request.approve(user);
    expect(await stepsAfter(request, "pay")).toEqual([]);
    expect(await request.status()).toBe("approved");
  });

  test("a call that copies all variables in and out does not erase its path's rejection", async () => {
    const all = extensions(passIn({ variables: "all" }), passOut({ variables: "all" }));
    const xml = file(
      process(
        "copying",
        path(start(), parallel("fork"), vote("ana"), call("notify", "notice", {}, all), parallel("join")),
        path("fork", vote("ben").replace("vote", "other"), "join"),
        routed("join"),
      ),
      process("notice", through("notice")),
    );
    expect(await stepsOf(await decide(xml, orders[0], "ana"))).toEqual(["refuse"]);
  });

  test("a called step that ran out of time is not taken for a parallel call's acceptance", async () => {
    const late = adding(shapes["parallel calls"], path(boundary("overdue", "vote", message("late")), "committeeEnd"));
    const request = await office.start(
      late.replace("</definitions>", `${element("message", { id: "late", name: "late" })}$&`),
    );
    const [{ id }] = await database.sql`select instance_id as id from task where id = ${await request.taskOf("ana")}`;
    await office.engine.message({ name: "late", requestId: id });
    await request.approve("ben");
    expect(await stepsOf(request)).toEqual(["refuse"]);
  });

  test("an interrupting event subprocess sees a rejection on any path that it ends", async () => {
    const settling = element(
      "subProcess",
      { id: "settling", triggeredByEvent: true },
      startAt("told", message("settle")),
      routed("told"),
    );
    const xml = model(
      "hurried",
      path(start(), vote("ana"), task("file")),
      path("start", vote("ben").replace("vote", "other"), task("post")),
      settling,
    );
    const request = await decide(xml, orders[0], "ana");
    await office.engine.message({ name: "settle", requestId: request.id });
    expect(await stepsOf(request)).toEqual(["refuse"]);
  });

  test("a second run of an event subprocess does not take the place of the first one's rejection", async () => {
    const told = element("startEvent", { id: "told", isInterrupting: false }, message("extra"));
    const extra = element("subProcess", { id: "more", triggeredByEvent: true }, path(told, vote("ana")));
    const request = await office.start(model("extras", path(start(), userTask("file", "fay")), extra));
    for (const decision of ["reject", "approve"]) {
      await office.engine.message({ name: "extra", requestId: request.id });
      await request[decision]("ana");
    }
    await request.complete("fay");
    expect(await request.status()).toBe("rejected");
  });

  test("a rejection in a called process that passes nothing out still decides the request's status", async () => {
    const xml = file(
      process("silent", path(start(), call("call", "own"), vote("ben"))),
      process("own", through("own", vote("ana").replace("vote", "inner"))),
    );
    expect(await (await decide(xml, orders[0], "ana")).status()).toBe("rejected");
  });
});
