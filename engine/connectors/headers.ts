import type { Header, Template } from "../model/component.ts";
import { ComponentFailure } from "./failure.ts";

/** Fills in a header of a request or a mail. Errors quote no value, which may be a secret. */
export function headersOf(header: Header, textOf: (parts: Template) => string, code: string): [string, string][] {
  const text = textOf(header.value);
  const lines = () => text.split(/\r?\n/).filter(Boolean);
  const pairs = header.name
    ? [[header.name, text]]
    : lines().map((line) => /^(.*?)\s*:(.*)$/s.exec(line)?.slice(1) ?? []);
  return pairs.map(([name = "", value = ""]) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new ComponentFailure(code, 'a header is not like "Name: value"');
    if (/(?!\t)\p{Cc}/u.test(value))
      throw new ComponentFailure(code, `the header ${name} would hold a line break or a control character`);
    return [name, value.trim()];
  });
}
