import type { Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import busboy from "busboy";
import express, { type Request } from "express";
import { isSysmlName } from "../formats/format.ts";
import type { Upload } from "../ingest/accept-upload.ts";
import { required } from "../model/collections.ts";
import { count } from "../model/count.ts";
import { limitMessage } from "../model/limits.ts";
import { RequestError } from "../model/request-error.ts";
import type { Call } from "./route.ts";
import type { Hold } from "./upload-budget.ts";

interface UploadedFile {
  bytes: Buffer;
  fileName?: string;
}

const MOST_FILES = 10_000;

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
): Promise<Pick<Upload, "bytes" | "fileName" | "files">> {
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
  const uploaded: UploadedFile[] = isMultipart ? await filesOf(request, body) : [{ bytes: body }];
  const files: Upload["files"] = [];
  for (const file of uploaded) {
    // A `.gz` file sent as it is, with no Content-Encoding.
    if (file.bytes[0] === 0x1f && file.bytes[1] === 0x8b) file.bytes = await decompress(file.bytes, "gzip");
    const start = files.at(-1)?.end ?? 0;
    const end = start + file.bytes.length;
    if (end > limits.uploadBytes) throw tooLarge();
    files.push({ name: file.fileName ?? "", start, end });
  }
  const [first] = uploaded;
  // A SysML file's path may name the folder that names the model.
  if (first && !(isSysml(first) && (uploaded.length > 1 || first.fileName?.includes("/")))) return first;
  return { bytes: Buffer.concat(uploaded.map(({ bytes }) => bytes)), files };
}

function isSysml({ fileName = "" }: { fileName?: string }): boolean {
  return isSysmlName(fileName);
}

async function filesOf(request: Request, body: Buffer): Promise<UploadedFile[]> {
  const parts: { field: string; fileName?: string; chunks: Buffer[] }[] = [];
  try {
    await new Promise((resolve, reject) => {
      const limits = { parts: MOST_FILES + 2, fieldSize: body.length };
      busboy({ headers: request.headers, defParamCharset: "utf8", preservePath: true, limits })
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
  if (parts.length > MOST_FILES)
    throw new RequestError("too-large", `The upload has too many files: the limit is ${count(MOST_FILES, "file")}.`);
  // An option sent as a field, such as `dry_run`, must not be passed over in silence.
  const isOneModel = parts.length === 1 || (parts.length > 1 && parts.every(isSysml));
  if (!isOneModel || parts.some(({ field }) => field !== "file")) {
    throw new RequestError(
      "bad-request",
      "A multipart body has exactly one part, named `file`, or one such part for each `.sysml` file. Options go in the query string.",
    );
  }
  return parts.map(({ chunks, fileName }) => ({ bytes: Buffer.concat(chunks), fileName }));
}
