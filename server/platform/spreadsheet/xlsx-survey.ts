import { posix } from "node:path";
import { Parser } from "saxen";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { columnLetter, noResult, type SheetLimits, Unreadable } from "./sheet.ts";

// read-excel-file gives a workbook's values. It unpacks and lays out whatever it is given, and it says nothing of hidden
// sheets, merged cells, failed formulas or the zeros that a number is shown with. This streams through the file first, for those.

/** Both count from 0. */
export interface Place {
  row: number;
  column: number;
}

export interface SheetSurvey {
  isHidden: boolean;
  /** Each range by its corners. */
  merges: [Place, Place][];
  /** Cells that the library would read as empty. */
  errors: (Place & { text: string })[];
  /** Numbers with a format like 00000 or "E"0000. */
  padded: (Place & Padding)[];
}

interface Padding {
  prefix: string;
  digits: number;
}

const mostParts = 2000;
/** A spreadsheet's own limit. */
const lastRow = 2 ** 20;

type Attributes = Record<string, string | undefined>;

interface Listener {
  open(tag: string, attributes: () => Attributes): void;
  close?(tag: string): void;
  text?(text: string): void;
}

/** Writers choose their own prefixes. */
const localName = (name: string) => name.slice(name.indexOf(":") + 1);

/** A workbook's files. yauzl ends any that unpacks to more than it declares, so their declared sizes can be trusted. */
class Parts {
  readonly #zip: ZipFile;
  readonly #unread = new Map<string, Entry>();

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  static async of(bytes: Buffer, mostBytes: number): Promise<Parts> {
    const parts = new Parts(await fromBufferPromise(bytes));
    let size = 0;
    for await (const entry of parts.#zip.eachEntry()) {
      if (parts.has(entry.fileName)) throw new Error("A part is there twice.");
      parts.#unread.set(entry.fileName, entry);
      size += entry.uncompressedSize;
      if (size > mostBytes || parts.#unread.size > mostParts)
        throw new Unreadable("unpacks-too-large", String(mostBytes / 2 ** 20));
    }
    return parts;
  }

  has(name: string): boolean {
    return this.#unread.has(name);
  }

  async read(name: string, listener: Listener): Promise<void> {
    const entry = this.#unread.get(name);
    if (!entry) throw new Error(`${name} is missing, or is used twice.`);
    this.#unread.delete(name);
    const parser = new Parser()
      .on("openTag", (tag, attributes, decode) =>
        listener.open(localName(tag), () =>
          Object.fromEntries(Object.entries(attributes()).map(([key, value]) => [localName(key), decode(value)])),
        ),
      )
      .on("closeTag", (tag) => listener.close?.(localName(tag)))
      .on("text", (text) => listener.text?.(text));
    for await (const piece of (await this.#zip.openReadStreamPromise(entry)).setEncoding("utf8")) parser.write(piece);
    parser.end();
  }

  /** Only so that their sizes are checked. */
  async unpackTheRest(): Promise<void> {
    for (const entry of this.#unread.values()) for await (const _ of await this.#zip.openReadStreamPromise(entry));
  }
}

/** In the sheets' order. */
export async function surveyOf(bytes: Buffer, limits: SheetLimits): Promise<SheetSurvey[]> {
  const parts = await Parts.of(bytes, limits.unpackedBytes);
  if (!parts.has("xl/workbook.xml")) throw new Unreadable("other-format");
  const related: Attributes[] = [];
  const listed: Attributes[] = [];
  const collecting = (wanted: string, found: Attributes[]): Listener => ({
    open: (tag, attributes) => tag === wanted && found.length < mostParts && found.push(attributes()),
  });
  await parts.read("xl/_rels/workbook.xml.rels", collecting("Relationship", related));
  await parts.read("xl/workbook.xml", collecting("sheet", listed));
  const pathOf = (isWanted: (relation: Attributes) => unknown) =>
    posix.resolve("/xl", related.findLast(isWanted)?.Target ?? "").slice(1);

  const styles = pathOf(({ Type }) => Type?.endsWith("/styles"));
  const paddings = parts.has(styles) ? await paddingsIn(parts, styles) : [];
  const room = { ...limits };
  const surveys: SheetSurvey[] = [];
  for (const { id, name = "", state = "visible" } of listed) {
    const survey: SheetSurvey = { isHidden: state !== "visible", merges: [], errors: [], padded: [] };
    const last = { row: -1, column: -1 };
    await parts.read(
      pathOf(({ Id }) => Id === id),
      sheetListener(survey, paddings, ({ row, column }) => {
        last.row = Math.max(last.row, row);
        last.column = Math.max(last.column, column);
        if (last.row >= room.rows) throw new Unreadable("too-many-rows");
        if ((last.row + 1) * (last.column + 1) > room.cells)
          throw new Unreadable("too-many-cells", `${name}!${columnLetter(last.column)}${last.row + 1}`);
      }),
    );
    room.cells -= (last.row + 1) * (last.column + 1);
    surveys.push(survey);
  }
  await parts.unpackTheRest();
  return surveys;
}

/** By the number of a cell's style. */
async function paddingsIn(parts: Parts, path: string): Promise<(Padding | undefined)[]> {
  const formats = new Map<string | undefined, Padding>();
  const paddings: (Padding | undefined)[] = [];
  let isInCellStyles = false;
  await parts.read(path, {
    open(tag, attributes) {
      if (tag === "cellXfs") isInCellStyles = true;
      if (tag === "xf" && isInCellStyles) paddings.push(formats.get(attributes().numFmtId));
      if (tag !== "numFmt") return;
      const { numFmtId, formatCode = "" } = attributes();
      const [, prefix = "", zeros] = /^((?:"[^"]{0,20}"|\\.){0,20})(0{2,30})$/.exec(formatCode) ?? [];
      if (zeros) formats.set(numFmtId, { prefix: prefix.replace(/["\\]/g, ""), digits: zeros.length });
    },
    close(tag) {
      if (tag === "cellXfs") isInCellStyles = false;
    },
  });
  return paddings;
}

function placeOf(reference = ""): Place {
  const [, letters, row] = /^([A-Z]{1,3})([1-9]\d{0,6})$/.exec(reference) ?? [];
  if (!letters) throw new Error(`"${reference}" is no cell.`);
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(row) - 1, column: column - 1 };
}

/** `filled` hears of each cell that has a value. */
function sheetListener(
  survey: SheetSurvey,
  paddings: (Padding | undefined)[],
  filled: (place: Place) => void,
): Listener {
  let cell: { attributes: Attributes; inside: Set<string>; at: string; value: string } | undefined;
  return {
    open(tag, attributes) {
      if (tag === "c") cell = { attributes: attributes(), inside: new Set(), at: tag, value: "" };
      else if (cell) {
        cell.inside.add(tag);
        cell.at = tag;
      } else if (tag === "row" && Number(attributes().r) > lastRow) throw new Error("A row is past the last.");
      else if (tag === "mergeCell") {
        const [from, to = from] = attributes().ref?.split(":") ?? [];
        survey.merges.push([placeOf(from), placeOf(to)]);
      }
    },
    text(text) {
      if (cell?.at === "v" || cell?.at === "t") cell.value += text;
    },
    close(tag) {
      if (!cell) return;
      cell.at = "";
      if (tag !== "c") return;
      const { attributes, inside, value } = cell;
      const { r, s, t = "n" } = attributes;
      cell = undefined;
      // A formula that gives text may rightly give none.
      const lacksResult = inside.has("f") && !value && !(t === "str" && inside.has("v"));
      if (!value && !lacksResult) return;
      const place = placeOf(r);
      filled(place);
      const padding = t === "n" && paddings[Number(s)];
      if (lacksResult || t === "e") survey.errors.push({ ...place, text: value || noResult });
      else if (padding) survey.padded.push({ ...place, ...padding });
    },
  };
}
