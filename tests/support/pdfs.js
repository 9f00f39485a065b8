// Small PDFs, written out by hand.
import { createHash } from "node:crypto";

const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();

function rc4(key, data) {
  const box = Array.from({ length: 256 }, (_, index) => index);
  const swap = (a, b) => ([box[a], box[b]] = [box[b], box[a]]);
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + box[i] + key[i % key.length]) % 256;
    swap(i, j);
  }
  let [i, j] = [0, 0];
  return data.map((byte) => {
    i = (i + 1) % 256;
    j = (j + box[i]) % 256;
    swap(i, j);
    return byte ^ box[(box[i] + box[j]) % 256];
  });
}

/** The standard security handler's second revision, in ISO 32000-1, 7.6.3. */
function lock(password) {
  const padding = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
  const [owner, id] = [Buffer.alloc(32, 7), Buffer.alloc(16, 1)];
  const padded = Buffer.concat([Buffer.from(password), padding]).subarray(0, 32);
  const key = md5(padded, owner, Buffer.from("fcffffff", "hex"), id).subarray(0, 5);
  const [o, u, i] = [owner, rc4(key, padding), id].map((bytes) => `<${bytes.toString("hex")}>`);
  return {
    trailer: `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${o} /U ${u} >> /ID [${i} ${i}]`,
    encrypt: (number, text) =>
      rc4(md5(key, Buffer.from([number, 0, 0, 0, 0])).subarray(0, 10), Buffer.from(text, "latin1")).toString("latin1"),
  };
}

export const latin = (text) => `BT /Latin 24 Tf 60 760 Td (${text}) Tj ET`;

/** In a font that the file names and does not hold, as Chinese invoices have it. `hex` is the text in GBK. */
export const chinese = (hex) => `BT /Song 36 Tf 60 760 Td <${hex}> Tj ET`;

/** A black page, compressed as a copier does it. */
export const scan = "595 0 0 842 0 0 cm /Scan Do";

/** An A4 page for each of `contents`. `script` is to run when it opens. */
export function pdfOf(contents, { password, script } = {}) {
  const locked = password && lock(password);
  const stream = (number, text, more = "") =>
    `<< /Length ${text.length} ${more} >>\nstream\n${locked ? locked.encrypt(number, text) : text}\nendstream`;
  const resources = "<< /Font << /Latin 3 0 R /Song 4 0 R >> /XObject << /Scan 5 0 R >> >>";
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${script ? `/OpenAction << /S /JavaScript /JS (${script}) >>` : ""} >>`,
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, page) => `${6 + 2 * page} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /GBK-EUC-H /DescendantFonts [<< /Type /Font
      /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>
      /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 /FontBBox [0 -200 1000 900] >> >>] >>`,
    stream(
      5,
      "\xff\x00\x10\x01",
      `/Subtype /Image /Width 8 /Height 8 /BitsPerComponent 1 /ColorSpace /DeviceGray /Filter /CCITTFaxDecode
       /DecodeParms << /K -1 /Columns 8 /Rows 8 /BlackIs1 true >>`,
    ),
    ...contents.flatMap((content, page) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources ${resources} /Contents ${7 + 2 * page} 0 R >>`,
      stream(7 + 2 * page, content),
    ]),
  ];
  let body = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const { length } = body;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(length).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  const trailer = `trailer\n<< /Size ${size} /Root 1 0 R ${locked?.trailer ?? ""} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(`${body}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}${trailer}`, "latin1");
}
