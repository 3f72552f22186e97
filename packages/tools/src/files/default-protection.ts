import { assertConfig, validateOptionTypes } from '@keelson/core/extend';

const SSH_KEY_NAMES = ['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519'];
const TEMPLATE_NAMES = ['example', 'sample', 'template', 'dist'];

/** The `.gitignore` patterns that precede `protect`. A later pattern overrides an earlier one. */
export const DEFAULT_HIDDEN_PATTERNS: readonly string[] = [
  '.keelson',
  // Environment variables
  ...['.env*', '*.env', '.dev.vars'],
  ...TEMPLATE_NAMES.flatMap((name) => [`!.env*${name}`, `!*${name}.env`]),
  // Private keys. `id_rsa_work` is a key, and `id_rsa.pub` and `id_rsa_parser.ts` are not.
  ...SSH_KEY_NAMES.map((name) => `${name}*`),
  ...['!id_*.*', ...SSH_KEY_NAMES.flatMap((name) => [`${name}.bak`, `${name}.old`])],
  ...['**/.ssh/*', '!**/.ssh/*.pub', 'ssh_host_*_key', '.gnupg'],
  ...['*.pem', '*.key', '*.p8', '*.p12', '*.pfx', '*.ppk', '*.jks', '*.keystore'],
  // Package registries, Git remotes and databases
  ...['.npmrc', '.pypirc', '**/.cargo/credentials*', '**/.gem/credentials', '.netrc', '_netrc', '.htpasswd'],
  ...['**/.git/**/config', '.git-credentials', '**/.config/gh/hosts.yml', '.pgpass', '.my.cnf'],
  // Cloud accounts
  ...['**/.aws/credentials', '**/.aws/sso', '**/.azure/*token*', '**/.docker/config.json', '**/.kube/config'],
  ...['kubeconfig', 'credentials.json', '*_credentials.json', 'client_secret*.json', 'service?account*.json'],
  ...['*.tfstate', '*.tfstate.backup', '.vault-token'],
];

/** The patterns that precede `writeProtect`. */
export const DEFAULT_READ_ONLY_PATTERNS: readonly string[] = ['.git'];

export interface Protection {
  readonly protect: readonly string[];
  readonly writeProtect: readonly string[];
}

/** Syntax that `.gitignore` interprets unexpectedly: a comment, leading whitespace, `{a,b}` and a Windows path. */
const AMBIGUOUS_PATTERN = /^[#\s]|(?<!\\)\{.*,.*\}|\\[\w.]/;

/** Throws `invalid_config` unless both are lists of unambiguous patterns. `subject` names their owner. */
export function validateProtection(subject: string, { protect, writeProtect }: Protection): void {
  validateOptionTypes(subject, { protect, writeProtect }, 'list of strings');
  for (const pattern of [...protect, ...writeProtect]) {
    assertConfig(
      !AMBIGUOUS_PATTERN.test(pattern),
      `The pattern ${JSON.stringify(pattern)} of ${subject} is ambiguous in .gitignore syntax. ` +
        'Use one pattern per alternative, separate directories with "/", and escape a literal "#", "{" or space with "\\".',
    );
  }
}
