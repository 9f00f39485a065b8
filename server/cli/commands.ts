import type { Command } from "./command.ts";

/** Each is loaded when it is called, so that help and the offline commands start at once. */
export const commands: Record<string, Command> = {
  start: {
    summary: "Serve the pages and the APIs, and do jobs",
    notes: "On an empty database it prints a one-time link to create the first admin.",
    failure: "Countersign cannot start.",
    load: () => import("./start.ts"),
  },
  demo: {
    summary: "Run a sample company on this machine",
    options: { lang: { value: "en|zh-CN", summary: "The language of the sample data" } },
    notes: "Anyone can sign in as anyone, so it listens on 127.0.0.1 and has a data folder of its own.",
    failure: "Countersign cannot start.",
    load: () => import("./demo.ts"),
  },
  worker: {
    summary: "Do jobs, timers, mail and webhooks, with no pages",
    notes: "It answers only /api/health and /api/metrics. Give it the same settings as the other nodes.",
    failure: "The worker cannot start.",
    load: () => import("./worker.ts"),
  },
  check: {
    summary: "List what is wrong with BPMN files, offline",
    operand: "FILE...",
    options: {
      json: { summary: "Print the findings as JSON" },
      strict: { summary: "Fail on warnings too" },
    },
    notes: "It loads COUNTERSIGN_PLUGINS. It has no database, so it does not check people or stored bindings.",
    failure: "The files cannot be checked.",
    load: () => import("./check.ts"),
  },
};
