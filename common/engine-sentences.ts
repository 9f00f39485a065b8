// The engine words its faults in English, for programs and logs, and stores them so with failed work. A page in another
// language looks each up among patterns, in which `{name}` stands for anything and `{*name}` for a further sentence.

/** Translations by their English patterns. */
export type Sentences = Record<string, string>;

export interface Said {
  text: string;
  /** False if English had to be left out, such as another system's own words. An ellipsis stands in its place. */
  isWhole: boolean;
}

const placeholder = /\{(\*?[a-z]+)\}/;
const longest = 3000;
const unknown: Said = { text: "…", isWhole: false };

/** Codes, numbers and names need no translation. */
const isEnglish = (text: string) => /[A-Za-z]+ [a-z]{2}/.test(text);

/** What stands between the fixed parts, each of which is taken where it first occurs, so that nothing is tried twice. */
function gapsIn(text: string, fixed: string[]): string[] | undefined {
  const [first = "", ...others] = fixed;
  const last = others.pop();
  if (last === undefined) return text === first ? [] : undefined;
  if (!text.startsWith(first) || !text.slice(first.length).endsWith(last)) return undefined;
  let rest = text.slice(first.length, text.length - last.length);
  const gaps = [];
  for (const part of others) {
    const at = rest.indexOf(part);
    if (at < 0) return undefined;
    gaps.push(rest.slice(0, at));
    rest = rest.slice(at + part.length);
  }
  return [...gaps, rest];
}

export function sentenceTranslator(sentences: Sentences): (english: string) => Said {
  const patterns = Object.entries(sentences)
    .map(([english, translation]) => {
      const parts = english.split(placeholder);
      const fixed = parts.filter((_, index) => index % 2 === 0);
      const names = parts.filter((_, index) => index % 2 === 1);
      // Such as "{path}: {*a}", which would take any sentence for a name.
      return { fixed, names, translation, isLoose: fixed.join("").length < 5 };
    })
    .sort((a, b) => b.fixed.join("").length - a.fixed.join("").length);

  function translate(text: string, known: Map<string, Said>): Said {
    if (!isEnglish(text)) return { text, isWhole: true };
    let partial: Said | undefined;
    const matches = patterns.flatMap((pattern) => {
      const gaps = gapsIn(text, pattern.fixed);
      // The outermost sentence is the one whose own words begin first.
      const begins = pattern.fixed[0] ? 0 : (gaps?.[0]?.length ?? 0);
      return gaps ? { ...pattern, gaps, rank: pattern.isLoose ? longest : begins } : [];
    });
    for (const { gaps, names, translation, isLoose } of matches.sort((a, b) => a.rank - b.rank)) {
      const filled = new Map(
        gaps.map((gap, index) => {
          const name = names[index] ?? "";
          if (name.startsWith("*")) return [name.slice(1), nested(gap, known)];
          return [name, isLoose && isEnglish(gap) ? unknown : { text: gap, isWhole: true }];
        }),
      );
      const said = {
        text: translation.replace(new RegExp(placeholder, "g"), (_, name) => filled.get(name)?.text ?? ""),
        isWhole: [...filled.values()].every(({ isWhole }) => isWhole),
      };
      if (said.isWhole) return said;
      partial ??= said;
    }
    return partial ?? unknown;
  }

  function nested(text: string, known: Map<string, Said>): Said {
    if (!known.has(text)) known.set(text, known.size > 200 ? unknown : translate(text, known.set(text, unknown)));
    return known.get(text) as Said;
  }

  return (english) => (english.length > longest ? unknown : nested(english, new Map()));
}
