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
    notes:
      "It loads COUNTERSIGN_PLUGINS, and reads the settings that components need. It has no database, so it does not check people or stored bindings.",
    failure: "The files cannot be checked.",
    load: () => import("./check.ts"),
  },
  verify: {
    summary: "Check a request's audit pack and recount its votes, offline",
    operand: "FILE",
    options: {
      key: { value: "KEY", repeats: true, summary: "The server's public key, from the page that gave the pack" },
      "former-key": { value: "KEY", repeats: true, summary: "An earlier key of the server's, trusted only for a seal" },
    },
    notes: "It exits with 0 only for a pack that is verified. It loads COUNTERSIGN_PLUGINS, to recount their policies.",
    failure: "The pack cannot be checked.",
    load: () => import("./verify.ts"),
  },
  backup: {
    summary: "Write all data to a new file",
    operand: "FILE",
    notes: "With a PostgreSQL server, the nodes can go on running. With the embedded database, stop Countersign first.",
    failure: "No backup was made.",
    load: () => import("./backup.ts"),
  },
  restore: {
    summary: "Fill an empty database from a backup",
    operand: "FILE",
    options: { check: { summary: "Only see whether the backup is whole" } },
    notes: "The target is DATABASE_URL, or else COUNTERSIGN_DATA_DIR. An older version's backup is migrated.",
    failure: "The backup cannot be restored.",
    load: () => import("./restore.ts"),
  },
  move: {
    summary: "Move from the embedded database to a PostgreSQL server",
    notes: "Stop Countersign first. It copies from COUNTERSIGN_DATA_DIR to the empty database at DATABASE_URL.",
    failure: "The data cannot be moved.",
    load: () => import("./move.ts"),
  },
  "change-secret": {
    summary: "Give the database a new secret, and so a new key for evidence",
    options: { lost: { summary: "Do without the secret that it has had. Webhooks then need new keys" } },
    notes:
      "Stop every node first. Set COUNTERSIGN_SECRET to the new secret, or leave it unset to have one generated.\n" +
      "It asks for the secret that the database has had, or reads it from a pipe, unless that is in the data folder.",
    failure: "The secret is unchanged.",
    load: () => import("./change-secret.ts"),
  },
  "reset-password": {
    summary: "Give someone a new password, such as the only admin",
    operand: "USER",
    notes: "It asks for the password, or reads it from a pipe. With the embedded database, stop Countersign first.",
    failure: "The password is unchanged.",
    load: () => import("./reset-password.ts"),
  },
};
