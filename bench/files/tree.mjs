// Generates a monorepo. The same count gives the same files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILES_PER_PACKAGE = 500;
const WORDS =
  `account adapter batch buffer cache client config cursor event export filter format handler index invoice item
layout loader message model order output parser payment query record report request result route schema server session
store stream task token update user value`.split(/\s+/);
const ROOT_GITIGNORE = `# Dependencies and builds
node_modules/
dist/
/out
coverage
.cache/
.next/
.turbo
*.tsbuildinfo
# Logs and editors
*.log
npm-debug.log*
.DS_Store
.idea/
.vscode/*
!.vscode/extensions.json
*.sw[op]
*~
# Python
__pycache__/
*.py[cod]
.venv
*.egg-info/
docs/**/_build
tmp/
`;
const PACKAGE_GITIGNORE = '/generated\n*.snap.new\nfixtures/**/*.out\n*.local.json\n!default.local.json\n';
/** Each entry is a directory of a package, and its share of the files. The last three are ignored. */
const SECTIONS = Object.entries({ src: 62, test: 14, docs: 5, assets: 4, dist: 5, generated: 2, node_modules: 8 });
const EXTENSIONS = {
  src: ['.ts', '.ts', '.ts', '.tsx', '.js', '.py', '.json', '.css'],
  test: ['.test.ts', '.test.ts', '.json', '.log'],
  docs: ['.md'],
  assets: ['.png', '.woff2'],
};
/** One of these is added to about one file in 400. */
const RARE_LINES = [
  '  return reconcileLedger(entries);',
  'export async function loadUserPreferences(id) {',
  '  // FIXME: Deprecated_Endpoint, see 2031-04-17',
  '  const checksum = "9F86D081884C7D659A2FEAA0C55AD015";',
];

function createRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
}

export function generateTree(root, fileCount) {
  const random = createRandom(1);
  const pickItem = (items) => items[Math.floor(random() * items.length)];
  const createName = () => pickItem(WORDS) + pickItem(WORDS).replace(/^./, (letter) => letter.toUpperCase());
  const lineFactories = [
    () => `import { ${createName()} } from '../${pickItem(WORDS)}/${pickItem(WORDS)}.ts';`,
    () => `export function ${createName()}(${pickItem(WORDS)}, options = {}) {`,
    () => `  const ${createName()} = await ${pickItem(WORDS)}.${createName()}(${Math.floor(random() * 5000)});`,
    () => `  if (!${createName()}) throw new Error('The ${pickItem(WORDS)} has no ${pickItem(WORDS)}.');`,
    () => `    return ${pickItem(WORDS)}.map((item) => item.${createName()});`,
    () => `  // ${Array.from({ length: 8 }, () => pickItem(WORDS)).join(' ')}${random() < 0.03 ? ' — größe ✓' : ''}`,
    () => '}',
    () => '',
  ];
  const corpus = Buffer.from(Array.from({ length: 200_000 }, () => pickItem(lineFactories)()).join('\n'));
  const binaryCorpus = Buffer.from(corpus.map(() => random() * 256).fill(0, 0, 8));
  // Log-normal, with a median of 2 kB and a mean of about 4.5 kB.
  const pickSize = () =>
    Math.ceil(2000 * Math.exp(1.25 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())));

  function createContent(section) {
    if (section === 'assets') return binaryCorpus.subarray(0, 5 * pickSize() + 8);
    const size = Math.min(random() < 0.0003 ? 2_000_000 : pickSize(), corpus.length / 2);
    const start = corpus.indexOf('\n', Math.floor((random() * corpus.length) / 3)) + 1;
    const lines = corpus.subarray(start, corpus.indexOf('\n', start + size) + 1);
    const text = random() < 1 / 400 ? `${lines}${pickItem(RARE_LINES)}\n` : lines;
    return random() < 0.03 ? text.toString().replaceAll('\n', '\r\n') : text;
  }

  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, '.gitignore'), ROOT_GITIGNORE);
  for (let index = 0; index < fileCount / FILES_PER_PACKAGE; index++) {
    const packageDirectory = join(root, 'packages', `${pickItem(WORDS)}-${index}`);
    for (const [section, percentage] of SECTIONS) {
      const directories = [join(packageDirectory, section)];
      mkdirSync(directories[0], { recursive: true });
      for (let number = 0; number < (FILES_PER_PACKAGE * percentage) / 100; number++) {
        if (random() < 0.1) {
          directories.push(join(pickItem(directories), pickItem(WORDS)));
          mkdirSync(directories.at(-1), { recursive: true });
        }
        const name = `${pickItem(WORDS)}-${pickItem(WORDS)}-${number}${pickItem(EXTENSIONS[section] ?? ['.js'])}`;
        writeFileSync(join(directories.at(-1), name), createContent(section));
      }
    }
    writeFileSync(join(packageDirectory, '.gitignore'), PACKAGE_GITIGNORE);
    writeFileSync(join(packageDirectory, 'package.json'), `{ "name": "package-${index}" }\n`);
  }
}
