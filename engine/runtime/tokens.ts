import type { Token } from "./state.ts";

/** The tree of live tokens. */
export class Tokens {
  readonly #byId = new Map<string, Token>();
  readonly #children = new Map<string | null, Set<Token>>();

  constructor(tokens: Token[]) {
    for (const token of tokens) this.add(token);
  }

  add(token: Token): Token {
    this.#byId.set(token.id, token);
    this.#children.set(token.parentId, (this.#children.get(token.parentId) ?? new Set()).add(token));
    return token;
  }

  remove(token: Token): void {
    this.#byId.delete(token.id);
    this.#children.get(token.parentId)?.delete(token);
  }

  isLive(token: Token): boolean {
    return this.#byId.has(token.id);
  }

  find(id: string): Token | undefined {
    return this.#byId.get(id);
  }

  get(id: string): Token {
    const token = this.#byId.get(id);
    if (!token) throw new Error(`There is no live token ${id}.`);
    return token;
  }

  parentOf(token: Token): Token | undefined {
    return token.parentId === null ? undefined : this.get(token.parentId);
  }

  childrenOf(parentId: string | null): Token[] {
    return [...(this.#children.get(parentId) ?? [])];
  }

  all(): Token[] {
    return [...this.#byId.values()];
  }
}
