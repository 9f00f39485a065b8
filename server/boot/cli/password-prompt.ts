import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Typed twice, unseen, at a terminal; or else the first line of standard input. */
export async function askPassword(): Promise<string> {
  const { stdin, stderr } = process;
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: stdin, output: nowhere, terminal: stdin.isTTY, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string> => {
    if (stdin.isTTY) stderr.write(prompt);
    const { value, done } = await lines.next();
    if (stdin.isTTY) stderr.write("\n");
    if (done) throw new Error("No password was given.");
    // Windows starts a saved or piped text with a byte order mark.
    return value.replace(/^\uFEFF/, "");
  };
  try {
    const password = await ask("New password: ");
    if (stdin.isTTY && password !== (await ask("The same again: "))) throw new Error("The two passwords differ.");
    return password;
  } finally {
    reader.close();
  }
}
