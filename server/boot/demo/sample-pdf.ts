import type { Language } from "../../../engine/base/language.ts";
import { say } from "./company.ts";

/** Every reader has these fonts or a substitute, so no font file is needed. */
const fonts = {
  en: { encode: (text: string) => Buffer.from(text, "latin1"), entries: "/Subtype /Type1 /BaseFont /Helvetica" },
  "zh-CN": {
    encode: (text: string) => Buffer.from(text, "utf16le").swap16(),
    entries: `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font
/Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>
/FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 /FontBBox [0 -200 1000 900] /ItalicAngle 0
/Ascent 880 /Descent -120 /CapHeight 880 /StemV 80 >> >>]`,
  },
};

/** A one-page PDF. */
export function samplePdf(title: string, language: Language): Buffer<ArrayBuffer> {
  const { encode, entries } = fonts[language];
  const shown = (text: string) => `<${encode(text).toString("hex")}> Tj`;
  const note = say(["Sample data. This is no real document.", "示例数据，并非真实单据。"], language);
  const content = `BT /F1 18 Tf 40 240 Td ${shown(title)} /F1 11 Tf 0 -28 Td ${shown(note)} ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 420 298] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    `<< /Type /Font ${entries} >>`,
  ];
  let body = "%PDF-1.4\n";
  let offsets = "0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    offsets += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const trailer = `trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(`${body}xref\n0 ${size}\n${offsets}${trailer}`);
}
