export { listFiles } from './list.ts';
export { readFile } from './read.ts';
export { searchFiles } from './search.ts';
export { Workspace } from './workspace.ts';
export { editText, previewEdit, previewWrite, writeText } from './write.ts';
