/** Use cases take a file as its bytes. `Blob.bytes()` is missing from browsers that are still in use. */
export const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());
