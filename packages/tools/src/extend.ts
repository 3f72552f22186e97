// File access rules and text extraction for the other packages. The `keelson` package does not export it.
export { type FileChange, previewChange } from './files/change-preview.ts';
export { decodeLosslessly, getEncoding } from './files/encoding.ts';
export { BinaryFileError, validateTextContent } from './files/text-file.ts';
export { walkDirectory } from './files/walk.ts';
export { Workspace } from './files/workspace.ts';
export { decodeBody } from './web/decode-body.ts';
export { htmlToText } from './web/html-text.ts';
