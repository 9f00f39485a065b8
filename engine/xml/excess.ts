import { limits } from "../base/limits.ts";

/**
 * The first place where a file has more markup than it may. It counts whatever looks like a tag or an attribute, in
 * comments and CDATA too, so that no disagreement with the parser about where those end can hide any.
 */
export function excessIn(text: string): { at: number; message: string } | undefined {
  const found = (at: number, what: string) => ({
    at,
    message: `${what}. Split the model, or remove what it does not use.`,
  });
  const attribute = /\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*')/y;
  let elements = 0;
  for (const { index: at, 0: opening } of text.matchAll(/<[^\s/<>]+/g)) {
    if (++elements > limits.xmlElements) return found(at, `A file can have at most ${limits.xmlElements} XML elements`);
    attribute.lastIndex = at + opening.length;
    for (let own = 1; attribute.test(text); own++)
      if (own > limits.attributesOfElement)
        return found(at, `An element can have at most ${limits.attributesOfElement} attributes and namespaces`);
  }
  let attributes = 0;
  for (const { index: at } of text.matchAll(/=\s*["']/g))
    if (++attributes > limits.xmlAttributes)
      return found(at, `A file can have at most ${limits.xmlAttributes} attributes`);
  return undefined;
}
