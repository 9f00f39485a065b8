import { Agent, request } from "node:http";
import { password } from "../workload.ts";
import { atEnd } from "./clean-up.ts";

export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
    call: string,
  ) {
    super(`${call} answered ${status}: ${body}`);
  }
}

/** JSON over kept connections, with Basic credentials. `fetch` would take several times the CPU from the servers. */
export function clientOf(base: string) {
  const { hostname: host, port, pathname } = new URL(base);
  const agent = new Agent({ keepAlive: true });
  atEnd(async () => agent.destroy());

  function send<Answer>(person: string, method: string, path: string, body?: string | Buffer, type?: string) {
    const headers = { authorization: `Basic ${btoa(`${person}:${password}`)}`, ...(type && { "content-type": type }) };
    return new Promise<Answer>((resolve, reject) => {
      request({ agent, host, port, method, path: pathname + path, headers }, (response) => {
        const { statusCode = 0 } = response;
        let text = "";
        response.setEncoding("utf8").on("error", reject);
        response.on("data", (chunk) => {
          text += chunk;
        });
        response.on("end", () => {
          if (statusCode < 300) resolve(text && JSON.parse(text));
          else reject(new Refused(statusCode, text, `${method} ${path}`));
        });
      })
        .on("error", reject)
        .end(body);
    });
  }

  return {
    send,
    get: <Answer>(person: string, path: string) => send<Answer>(person, "GET", path),
    post: <Answer>(person: string, path: string, body: object) =>
      send<Answer>(person, "POST", path, JSON.stringify(body), "application/json"),
    async upload(person: string, path: string, xml: string) {
      const form = new FormData();
      form.set("file", new Blob([xml]), "model.bpmn");
      const encoded = new Response(form);
      await send(
        person,
        "POST",
        path,
        Buffer.from(await encoded.arrayBuffer()),
        String(encoded.headers.get("content-type")),
      );
    },
  };
}
