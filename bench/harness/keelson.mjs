const { resolve } = process.getBuiltinModule('node:path');
const { pathToFileURL } = process.getBuiltinModule('node:url');

/** The built library under test. */
export const DIST = resolve(process.env.KEELSON_DIST ?? `${import.meta.dirname}/../../dist`);

/** Imports `keelson`, or an entry such as `providers` or `memory/sqlite`, from that build. */
export const importKeelson = (entry = 'index') => import(pathToFileURL(`${DIST}/${entry}.js`).href);
