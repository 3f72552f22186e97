import { readFileSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { type ToolResult, toolResult } from '@keelson/core';
import { detectImageType } from '@keelson/core/extend';
import { RegularFile } from './text-file.ts';

const PDF_TYPE = 'application/pdf';
const SAMPLE_BYTES = 1024;
/** 5 MB as base64, the lowest limit among the vendors. */
const MAX_IMAGE_BYTES = 3.75 * 2 ** 20;
const MAX_PDF_BYTES = 10 * 2 ** 20;

function readSample({ descriptor }: RegularFile, position: number): Buffer {
  const buffer = Buffer.allocUnsafe(SAMPLE_BYTES);
  return buffer.subarray(0, readSync(descriptor, buffer, { position }));
}

/** A text can start with the signature of a GIF or a PDF, so each needs a second sign. */
function detectMediaType(file: RegularFile): string | undefined {
  const start = readSample(file, 0);
  if (start.includes(0)) {
    const imageType = detectImageType(start.toString('base64'));
    if (imageType) return imageType;
  }
  const isPdf =
    start.indexOf('%PDF-') === 0 && readSample(file, Math.max(0, file.size - SAMPLE_BYTES)).includes('%%EOF');
  return isPdf ? PDF_TYPE : undefined;
}

/** Returns a result with the file attached if its content is an image or a PDF, and otherwise `undefined`. */
export function readAttachment(realPath: string, path: string): ToolResult | undefined {
  using file = new RegularFile(realPath, path);
  const mediaType = detectMediaType(file);
  if (!mediaType) return undefined;
  const isPdf = mediaType === PDF_TYPE;
  const description = `${path} is ${isPdf ? 'a PDF' : `an image (${mediaType})`} of ${file.size} bytes`;
  const maxBytes = isPdf ? MAX_PDF_BYTES : MAX_IMAGE_BYTES;
  if (file.size > maxBytes) {
    const advice = isPdf ? 'Extract its text or some of its pages' : 'Make a smaller copy';
    throw new Error(`${description}, and the limit is ${maxBytes} bytes. ${advice}, and read that.`);
  }
  // OpenAI infers the type of a file from its name.
  const filename = isPdf ? basename(path).replace(/(\.pdf)?$/i, '.pdf') : undefined;
  return toolResult({
    content: `${description}. It is attached whole. If you see no attachment, this model cannot take it: do not guess its content or read it again.`,
    attachments: [{ type: isPdf ? 'file' : 'image', data: readFileSync(file.descriptor), mediaType, filename }],
  });
}
