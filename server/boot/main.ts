import { runCommand } from "./cli/run.ts";

const code = await runCommand(process.argv.slice(2));
// A plugin may hold a timer or a socket, so the process is ended, once a slow pipe has taken what was printed.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(code);
