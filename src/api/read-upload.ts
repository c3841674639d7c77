import type { Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import busboy from "busboy";
import express, { type Request } from "express";
import { required } from "../model/collections.ts";
import { limitMessage } from "../model/limits.ts";
import { RequestError } from "../model/request-error.ts";
import type { Call } from "./route.ts";
import type { Hold } from "./upload-budget.ts";

export interface UploadedFile {
  bytes: Buffer;
  fileName?: string;
}

/** Room for a multipart body's boundaries and headers. */
const ENVELOPE_BYTES = 64 * 1024;

const CHUNKS = { chunkSize: 256 * 1024 };
const DECODERS = new Map<string, () => Transform>([
  ["gzip", () => createGunzip(CHUNKS)],
  ["deflate", () => createInflate(CHUNKS)],
  ["br", () => createBrotliDecompress(CHUNKS)],
]);

/** The model's bytes, from a raw or multipart body, decompressed. They are added to `hold` before they are held. */
export async function readUpload(
  { request, response, limits, uploadIdleMs }: Pick<Call<unknown>, "request" | "response" | "limits" | "uploadIdleMs">,
  hold: Hold,
): Promise<UploadedFile> {
  const isMultipart = Boolean(request.is("multipart/form-data"));
  const limit = limits.uploadBytes + (isMultipart ? ENVELOPE_BYTES : 0);
  const tooLarge = (): RequestError =>
    new RequestError("too-large", limitMessage(limits, "uploadBytes", "The upload has too many bytes"));

  async function decompress(bytes: Buffer, encoding: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let length = 0;
    try {
      for await (const chunk of required(DECODERS, encoding)().end(bytes)) {
        length += chunk.length;
        if (length > limit) throw tooLarge();
        hold.add(chunk.length);
        chunks.push(chunk);
      }
    } catch (thrown) {
      if (thrown instanceof RequestError) throw thrown;
      throw new RequestError("bad-request", `The ${encoding} data is damaged: ${(thrown as Error).message}.`);
    }
    return Buffer.concat(chunks);
  }

  const encoding = request.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding !== "identity" && !DECODERS.has(encoding))
    throw new RequestError("unsupported-encoding", "The Content-Encoding must be gzip, deflate or br.");
  // A body that does not say its length may be as long as any.
  const declared = Number(request.headers["content-length"] ?? limit);
  if (declared > limit) throw tooLarge();
  hold.add(declared);
  // Express would decompress it without asking the budget.
  request.headers["content-encoding"] = undefined;
  // A client that has fallen silent would keep its share of the budget.
  request.setTimeout(uploadIdleMs);
  const failure = await new Promise<{ status?: number; message: string } | undefined>((resolve) =>
    express.raw({ type: () => true, limit })(request, response, resolve),
  );
  request.setTimeout(0);
  if (failure?.status === 413) throw tooLarge();
  if (failure) throw new RequestError("bad-request", `The body could not be read: ${failure.message}.`);
  const sent: Buffer = request.body ?? Buffer.alloc(0);
  request.body = undefined;
  hold.release();
  hold.add(sent.length);

  const body = encoding === "identity" ? sent : await decompress(sent, encoding);
  const file = isMultipart ? await fileOf(request, body) : { bytes: body };
  // A `.gz` file sent as it is, with no Content-Encoding.
  if (file.bytes[0] === 0x1f && file.bytes[1] === 0x8b) file.bytes = await decompress(file.bytes, "gzip");
  if (file.bytes.length > limits.uploadBytes) throw tooLarge();
  return file;
}

async function fileOf(request: Request, body: Buffer): Promise<UploadedFile> {
  const parts: { field: string; fileName?: string; chunks: Buffer[] }[] = [];
  try {
    await new Promise((resolve, reject) => {
      busboy({ headers: request.headers, defParamCharset: "utf8", limits: { parts: 3, fieldSize: body.length } })
        .on("file", (field, stream, { filename }) => {
          const chunks: Buffer[] = [];
          parts.push({ field, fileName: filename, chunks });
          stream.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
        })
        .on("field", (field, text) => parts.push({ field, chunks: [Buffer.from(text)] }))
        .on("error", reject)
        .on("close", resolve)
        .end(body);
    });
  } catch (thrown) {
    throw new RequestError("bad-request", `The multipart body is malformed: ${(thrown as Error).message}.`);
  }
  // An option sent as a field, such as `dry_run`, must not be passed over in silence.
  const [part, ...others] = parts;
  if (part?.field !== "file" || others.length > 0) {
    throw new RequestError(
      "bad-request",
      "A multipart body has exactly one part, named `file`. Options go in the query string.",
    );
  }
  return { bytes: Buffer.concat(part.chunks), fileName: part.fileName };
}
