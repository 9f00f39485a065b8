import type { Token } from "./state.ts";

/** The tree of live tokens, under a root that stands for the request's own process. */
export class Tokens {
  readonly root: Token;
  /** A token that has ended still knows its ancestors, until the command ends. */
  readonly #known = new Map<string, Token>();
  readonly #live = new Set<Token>();
  readonly #children = new Map<string, Set<Token>>();

  constructor(root: Token, tokens: Token[]) {
    this.root = root;
    this.#known.set(root.id, root);
    for (const token of tokens) this.add(token);
  }

  get size(): number {
    return this.#live.size;
  }

  add(token: Token): Token {
    const parentId = token.parentId ?? this.root.id;
    this.#known.set(token.id, token);
    this.#live.add(token);
    this.#children.set(parentId, (this.#children.get(parentId) ?? new Set()).add(token));
    return token;
  }

  remove(token: Token): void {
    this.#live.delete(token);
    this.#children.get(token.parentId ?? this.root.id)?.delete(token);
  }

  isLive(token: Token): boolean {
    return token === this.root || this.#live.has(token);
  }

  find(id: string): Token | undefined {
    const token = this.#known.get(id);
    return token && this.isLive(token) ? token : undefined;
  }

  get(id: string): Token {
    const token = this.find(id);
    if (!token) throw new Error(`There is no live token ${id}.`);
    return token;
  }

  /** The root is its own parent. */
  parentOf({ parentId }: Token): Token {
    return this.#known.get(parentId ?? "") ?? this.root;
  }

  /** The token of the process instance that a token is in. */
  processOf({ instanceId }: Token): Token {
    return this.#known.get(instanceId ?? "") ?? this.root;
  }

  /** For an instance of a multi-instance activity, the activity as a whole. */
  wholeOf(token: Token): Token {
    return token.index === undefined ? token : this.parentOf(token);
  }

  /** The token and its ancestors, up to the root. */
  lineOf(token: Token): Token[] {
    const line = [token];
    for (let each = token; each !== this.root; line.push(each)) each = this.parentOf(each);
    return line;
  }

  childrenOf({ id }: Token): Token[] {
    return [...(this.#children.get(id) ?? [])];
  }

  /** The token and all under it, outermost first, without going into called processes. */
  within(token: Token): Token[] {
    const found = [token];
    for (const { id } of found) for (const child of this.#children.get(id) ?? []) if (!child.process) found.push(child);
    return found;
  }

  /** Every live token but the root. */
  all(): Token[] {
    return [...this.#live];
  }
}
