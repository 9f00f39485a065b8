import { countedByHand } from "../support/host-code-models.js";
import { executionListener, extensions, serviceTask, straight, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import {
  button,
  card,
  confirm,
  decide,
  expect,
  open,
  openProcess,
  pick,
  searched,
  status,
  test,
  upload,
} from "./fixtures.js";

const standIn = (page, name) => page.getByLabel(`What stands in for ${name}`);

test("a countersign with host code goes from upload to its end", async ({ as }) => {
  const listeners = extensions(
    executionListener("start", "com.example.Log"),
    executionListener("end", "com.example.Mail"),
  );
  const admin = await as("admin", "/processes");
  await upload(admin, countedByHand({ id: "stipend", name: "Stipend" }, listeners));
  await expect(admin.getByText("It cannot start until you bind 3 names")).toBeVisible();
  await open(admin, searched("/new", "Stipend"));
  await admin.getByRole("link", { name: "Stipend Needs binding" }).click();
  await expect(admin.getByText(/cannot start until an admin binds: .*countVotes/)).toBeVisible();
  await admin.getByRole("link", { name: "Bind them" }).click();

  await button(admin, "Do nothing for the other 2").click();
  await expect(admin.getByText("2 names will do nothing")).toBeVisible();
  await expect(standIn(admin, "countVotes")).toHaveValue("");
  await standIn(admin, "countVotes").selectOption("A countersign policy");
  await button(admin, "Publish version 2").click();
  await expect(admin.getByText("Nothing would look at the verdict")).toBeVisible();
  await admin.getByLabel("Accepted: “Pay”").check();
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Versions")).toContainText(/Changed the bindings of .*countVotes/);

  await admin.getByRole("link", { name: "Start a request" }).click();
  await pick(admin, "Users", "Ana Ruiz");
  await button(admin, "Submit").click();
  await expect(status(admin)).toContainText("In progress");
  const ana = await as("ana", "/inbox?search=Stipend");
  await decide(ana, "Reject", "Too vague");
  await button(admin, "Complete").click();
  await admin.getByLabel("Ask again").check();
  await confirm(admin, "Complete");
  await open(ana, "/inbox?search=Stipend");
  await decide(ana, "Approve");
  await decide(await as("clerk", "/inbox?search=Stipend"), "Complete");
  await expect(status(admin)).toContainText("Approved");
  await expect(admin.getByRole("article")).not.toContainText("Yeses");
});

test("bindings are made on a phone, in Chinese", async ({ app, as }) => {
  const steps = [
    userTask("sign", "rule:boss"),
    serviceTask("send", "com.example.payments.adapters.BankTransferDelegate"),
  ];
  await app.ok("POST", "/processes", straight({ id: "remittance", name: "Remittance" }, ...steps));
  const admin = await as("admin");
  await openProcess(admin, "Remittance");
  await admin.setViewportSize({ width: 375, height: 800 });
  await admin.context().addCookies([{ name: "locale", value: "zh-CN", url: app.url }]);
  await open(admin, admin.url());
  await admin.getByLabel("BankTransferDelegate 的替代方式").selectOption("外部任务");
  await admin.getByLabel("sign 的替代方式").selectOption("指定人员");
  await pick(admin, /^人员/, "Ben Ito");
  await button(admin, "发布版本 2").click();
  await expect(card(admin, "绑定").getByRole("alert")).toHaveText("请填写此项。");
  await expectAccessible(admin);
  await admin.getByLabel("主题").fill("bank");
  await button(admin, "发布版本 2").click();
  await expect(card(admin, "审批节点")).toContainText("Ben Ito");
  const { items } = await app.ok("GET", "/processes/remittance/bindings");
  expect(items.map(({ binding }) => binding)).toEqual([
    { kind: "topic", topic: "bank" },
    { kind: "people", people: ["ben"] },
  ]);
});
