import { createInterface } from "node:readline";
import { Writable } from "node:stream";

type Ask = (prompt: string) => Promise<string>;

/** Answers are typed unseen at a terminal, or else are lines of standard input. `missing` is the error for none. */
async function asking(missing: string, use: (ask: Ask) => Promise<string>): Promise<string> {
  const { stdin, stderr } = process;
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: stdin, output: nowhere, terminal: stdin.isTTY, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  const ask: Ask = async (prompt) => {
    if (stdin.isTTY) stderr.write(prompt);
    const { value, done } = await lines.next();
    if (stdin.isTTY) stderr.write("\n");
    if (done) throw new Error(missing);
    // Windows starts a saved or piped text with a byte order mark.
    return value.replace(/^\uFEFF/, "");
  };
  try {
    return await use(ask);
  } finally {
    reader.close();
  }
}

export const askPassword = () =>
  asking("No password was given.", async (ask) => {
    const password = await ask("New password: ");
    if (process.stdin.isTTY && password !== (await ask("The same again: ")))
      throw new Error("The two passwords differ.");
    return password;
  });

export const askFormerSecret = () =>
  asking("The secret that it has had until now was not given. If that is lost, add --lost.", (ask) =>
    ask("The secret until now: "),
  );
