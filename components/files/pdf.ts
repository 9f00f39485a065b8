import type * as Library from "pdfjs-dist";
import manifest from "pdfjs-dist/package.json" with { type: "json" };
import type { Sheet, Sheets, Unshown } from "./sheets.ts";

/** The build copies PDF.js here, with the character maps, fonts and decoders that it asks for as a file needs them. */
const folder = `/_next/static/pdfjs/${manifest.version}/`;

/** It draws pages and their text. PDF.js's forms, links and scripting are other parts of it, which are never loaded. */
export async function openPdf(
  data: ArrayBuffer,
  password: string | undefined,
  signal: AbortSignal,
): Promise<Sheets | Unshown> {
  const library: typeof Library = await import(/* turbopackIgnore: true */ `${folder}pdf.min.mjs`);
  signal.throwIfAborted();
  library.GlobalWorkerOptions.workerSrc = `${folder}pdf.worker.min.mjs`;
  const loading = library.getDocument({
    data,
    password,
    cMapUrl: `${folder}cmaps/`,
    standardFontDataUrl: `${folder}standard_fonts/`,
    wasmUrl: `${folder}wasm/`,
    // The worker reads what anyone has uploaded, so its policy lets it fetch and evaluate nothing.
    useWorkerFetch: false,
    verbosity: library.VerbosityLevel.ERRORS,
  });
  signal.addEventListener("abort", () => void loading.destroy());
  try {
    const pdf = await loading.promise;
    const sheet = async (number: number) => sheetOf(library, await pdf.getPage(number));
    return { count: pdf.numPages, isPicture: false, first: await sheet(1), sheet };
  } catch (error) {
    if (Object(error).name !== "PasswordException") return "damaged";
    return password === undefined ? "locked" : "wrong-password";
  }
}

function sheetOf({ TextLayer }: typeof Library, page: Library.PDFPageProxy): Sheet {
  const whole = page.getViewport({ scale: 1 });
  return {
    width: whole.width,
    height: whole.height,
    async draw(canvas, signal) {
      const drawing = page.render({ canvas, viewport: page.getViewport({ scale: canvas.width / whole.width }) });
      signal.addEventListener("abort", () => drawing.cancel());
      // A scan's decoded pixels would otherwise stay for every page that was ever in view.
      await drawing.promise.finally(() => page.cleanup());
    },
    async addText(container, signal) {
      const layer = new TextLayer({ textContentSource: page.streamTextContent(), container, viewport: whole });
      signal.addEventListener("abort", () => layer.cancel());
      await layer.render();
    },
  };
}
