const plainLetters: Record<string, string> = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  "’": "'",
};

/** A name as someone types it in a search, so that `jose` finds José. The database's `unaccented` gives the same. */
export const unaccented = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .toLowerCase()
    .replace(/[øłđðħıßæœ’]/g, (letter) => plainLetters[letter] ?? letter);
