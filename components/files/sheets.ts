// A file as pages to draw. Only pixels and plain text ever reach the document, so nothing in a file can run.

export interface Sheet {
  width: number;
  height: number;
  /** The canvas has its size already. */
  draw(canvas: HTMLCanvasElement, signal: AbortSignal): Promise<void>;
  /** Lays its words over it, to be selected and read aloud. */
  addText?(container: HTMLElement, signal: AbortSignal): Promise<void>;
}

export interface Sheets {
  count: number;
  isPicture: boolean;
  first: Sheet;
  /** From 1. */
  sheet(number: number): Promise<Sheet>;
}

export type Unshown = "unreachable" | "other-kind" | "damaged" | "locked" | "wrong-password";

/** The name only says what is worth trying. What is shown goes by the file's first bytes. */
export const mayBeShown = (name: string) => /\.(pdf|png|jpe?g|jfif|gif|webp|bmp|avif)$/i.test(name);

export const addressOf = ({ id }: { id: string }) => `/files/${encodeURIComponent(id)}`;

/** PNG, JPEG, GIF, WebP, BMP and AVIF. SVG is a document, and not among them. */
const pictureStart = /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP|BM|.{4}ftypavi[fs])/s;

/** What it holds is freed when `signal` aborts. */
export async function openSheets(
  file: { id: string },
  password: string | undefined,
  signal: AbortSignal,
): Promise<Sheets | Unshown> {
  // Someone whose session has ended would be sent the page to sign in.
  const content = await fetch(addressOf(file), { signal, redirect: "error" })
    .then((response) => (response.ok ? response.arrayBuffer() : undefined))
    .catch(() => undefined);
  if (!content) return "unreachable";
  const start = String.fromCharCode(...new Uint8Array(content).subarray(0, 1024));
  if (pictureStart.test(start)) return openPicture(content, signal).catch(() => "damaged");
  if (!start.includes("%PDF-")) return "other-kind";
  return import("./pdf.ts").then(({ openPdf }) => openPdf(content, password, signal)).catch(() => "unreachable");
}

async function openPicture(content: ArrayBuffer, signal: AbortSignal): Promise<Sheets> {
  const picture = await createImageBitmap(new Blob([content]));
  signal.addEventListener("abort", () => picture.close());
  const first: Sheet = {
    width: picture.width,
    height: picture.height,
    async draw(canvas) {
      const pen = canvas.getContext("2d");
      if (!pen) throw new Error("The browser has no room for another canvas.");
      pen.imageSmoothingQuality = "high";
      pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    },
  };
  return { count: 1, isPicture: true, first, sheet: async () => first };
}
