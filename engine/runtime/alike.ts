import type { Token } from "./state.ts";

// The thousands of instances of a wide loop at a user task are nearly all alike. The state keeps one of them with a bit for
// each of the others, and a command on one task neither reads nor writes the rest.

/** A parallel loop at a user task is wide from this many instances. */
export const wideLoop = 50;

/** No other id begins with it or sorts after it, so an index can pass over these tokens' variables. */
export const widePrefix = "z";

export const instanceIdIn = (loopId: string, index: number | "") => `${widePrefix}${loopId}${index}`;
export const isWideInstance = (tokenId: string) => tokenId.startsWith(widePrefix);

/** The bits are in the order of PostgreSQL's `get_bit`. */
function bitsOf(indexes: number[]): string | undefined {
  if (!indexes.length) return undefined;
  const bytes = Buffer.alloc((indexes.reduce((a, b) => Math.max(a, b)) >> 3) + 1);
  for (const index of indexes) bytes[index >> 3] = (bytes[index >> 3] ?? 0) | (1 << (index & 7));
  return bytes.toString("base64");
}

function indexesIn(bits = ""): number[] {
  const indexes: number[] = [];
  for (const [place, byte] of Buffer.from(bits, "base64").entries())
    for (let bit = 0; byte >> bit; bit++) if ((byte >> bit) & 1) indexes.push(8 * place + bit);
  return indexes;
}

/** Each instance gets a copy of all that the pattern holds, because a command may change that in place. */
function copier({ alike: _, ...pattern }: Token): (index: number) => Token {
  const text = JSON.stringify(pattern);
  return (index) => Object.assign(JSON.parse(text), { id: instanceIdIn(String(pattern.parentId), index), index });
}

/** The instances that a token stands for beside itself. It then stands for none. */
export function unfold(token: Token): Token[] {
  if (!token.alike) return [];
  const others = indexesIn(token.alike).map(copier(token));
  token.alike = undefined;
  return others;
}

/** The same instances, with this one as a token that stands for no other. Those that do are copies, for `unfold`. */
export function withOwnToken(tokens: Token[], id: string): Token[] {
  return tokens.flatMap((token) => {
    if (!token.alike) return token;
    const prefix = instanceIdIn(String(token.parentId), "");
    const own = id.startsWith(prefix) ? Number(id.slice(prefix.length)) : -1;
    const all = [Number(token.index), ...indexesIn(token.alike)];
    if (!all.includes(own)) return { ...token };
    const [first = own, ...rest] = all.filter((index) => index !== own);
    const copy = copier(token);
    return [{ ...copy(first), alike: bitsOf(rest) }, copy(own)];
  });
}

/** As they are stored. A token that something else names, as a job or a child does, stays by itself. */
export function folded(tokens: Token[]): Token[] {
  if (!tokens.some(({ id }) => isWideInstance(id))) return tokens;
  const parents = new Set(tokens.map(({ parentId }) => parentId));
  const kinds = new Map<string, { first: Token; others: number[] }>();
  for (const token of tokens) {
    const { id, index = 0, ...rest } = token;
    const key = isWideInstance(id) && !token.alike && !token.waits && !parents.has(id) ? JSON.stringify(rest) : id;
    const kind = kinds.get(key);
    if (kind) kind.others.push(index);
    else kinds.set(key, { first: token, others: [] });
  }
  return [...kinds.values()].map(({ first, others }) => (others.length ? { ...first, alike: bitsOf(others) } : first));
}
