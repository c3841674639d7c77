import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import busboy from "busboy";
import express, { type Request, type Response } from "express";
import { type Limits, limitMessage } from "../model/limits.ts";
import { RequestError } from "../model/request-error.ts";

export interface UploadedFile {
  bytes: Buffer;
  fileName?: string;
}

/** Room for a multipart body's boundaries and headers. */
const ENVELOPE_BYTES = 64 * 1024;

/** The model's bytes, from a raw or multipart body, decompressed. No more than the limit is ever held. */
export async function readUpload(request: Request, response: Response, limits: Limits): Promise<UploadedFile> {
  const tooLarge = (): RequestError =>
    new RequestError("too-large", limitMessage(limits, "uploadBytes", "The upload has too many bytes"));
  const isMultipart = Boolean(request.is("multipart/form-data"));
  const limit = limits.uploadBytes + (isMultipart ? ENVELOPE_BYTES : 0);
  if (Number(request.headers["content-length"]) > limit) throw tooLarge();

  const readRaw = express.raw({ type: () => true, limit });
  const failure = await new Promise<{ status?: number; message: string } | undefined>((resolve) =>
    readRaw(request, response, resolve),
  );
  if (failure?.status === 413) throw tooLarge();
  if (failure?.status === 415)
    throw new RequestError("unsupported-encoding", "The Content-Encoding must be gzip, deflate or br.");
  if (failure) throw new RequestError("bad-request", `The body could not be read: ${failure.message}.`);

  const body: Buffer = request.body ?? Buffer.alloc(0);
  request.body = undefined;
  const file = isMultipart ? await fileOf(request, body) : { bytes: body };
  // A `.gz` file sent as it is, with no Content-Encoding.
  if (file.bytes[0] === 0x1f && file.bytes[1] === 0x8b) {
    file.bytes = await promisify(gunzip)(file.bytes, { maxOutputLength: limits.uploadBytes }).catch((thrown) => {
      throw thrown.code === "ERR_BUFFER_TOO_LARGE"
        ? tooLarge()
        : new RequestError("bad-request", `The gzip data is damaged: ${thrown.message}.`);
    });
  }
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
