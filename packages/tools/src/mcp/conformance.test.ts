import { execFile } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { requestJwtAuthorizationGrant } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { createApplication } from '../../test/mcp-agent.ts';
import { createTempDirectory, startServer } from '../../test/support.ts';

const TEST_DIRECTORY = resolve(import.meta.dirname, '../../test');
const SUITE = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');

function getServerOAuth({ name, client_id: clientId, client_secret: clientSecret, private_key_pem: privateKey }) {
  if (!clientId) return undefined;
  const grant = /client-credentials/.test(name) ? 'client_credentials' : /cross-app/.test(name) && 'jwt_bearer';
  return { clientId, ...(grant && { grant }), ...(privateKey ? { privateKey } : { clientSecret }) };
}

/** Has an agent call each tool, with a user who follows every link and accepts every default. Returns the replies. */
async function runScenario(scenario) {
  const {
    name,
    serverUrl,
    idp_token_endpoint: tokenEndpoint,
    idp_id_token: idToken,
    idp_client_id: clientId,
  } = scenario;
  const oauth = {
    // The suite compares this id, and in this scenario does not request it.
    ...(name === 'auth/basic-cimd' && { clientMetadataUrl: 'https://conformance-test.local/client-metadata.json' }),
    getAssertion: async ({ issuer: audience, resource }) =>
      (await requestJwtAuthorizationGrant({ tokenEndpoint, idToken, clientId, audience, resource })).jwtAuthGrant,
  };
  const { source, getUser } = createApplication(
    { web: { url: serverUrl, oauth: getServerOAuth(scenario) } },
    { oauth, onWarning: () => {} },
  );
  const user = getUser('ada');
  const replies = new Map();
  try {
    for (;;) {
      const toolName = (await user.listToolNames()).find((candidate) => !replies.has(candidate));
      if (!toolName) return [...replies.values()];
      let result = await user.call([toolName, toolName === 'web__add_numbers' ? { a: 2, b: 3 } : {}]);
      while (result.status === 'needs_input') {
        const [request] = result.inputRequests;
        if (request.prompt.type === 'url') await user.followLink(request.prompt.url);
        result = await user.submit(request, request.prompt.type === 'url' || {});
      }
      replies.set(toolName, result.finalResponse);
    }
  } finally {
    await source.close();
  }
}

/** A busy machine can delay a reconnection, but cannot make it early. */
const isFailure = ({ id, status, details }) =>
  id === 'client-sse-retry-timing' ? details.tooEarly : status === 'FAILURE' || status === 'WARNING';

test('passes every client scenario of the official conformance suite', async () => {
  const lastReplies = {};
  const { url } = await startServer(async (request, response) => {
    const scenario = await json(request);
    lastReplies[scenario.name] = await runScenario(scenario).then((replies) => replies.at(-1), String);
    response.end();
  });
  const outputDirectory = createTempDirectory();
  const runSuite = (...args) =>
    promisify(execFile)(process.execPath, ['--import', './listen-on-loopback.mjs', SUITE, ...args], {
      cwd: TEST_DIRECTORY,
    });
  const command = `"${process.execPath}" conformance-client.mjs ${url}`;
  const [{ stdout: listing }] = await Promise.all([
    runSuite('list', '--client'),
    // The checks are read from the files, whatever the exit code is.
    runSuite('client', '--suite', 'all', '--command', command, '--timeout', '100000', '-o', outputDirectory).catch(
      () => {},
    ),
  ]);

  const failuresByScenario = Object.fromEntries(
    globSync('**/checks.json', { cwd: outputDirectory }).map((path) => {
      const checks = JSON.parse(readFileSync(join(outputDirectory, path), 'utf8'));
      const failures = checks.some(({ status }) => status === 'SUCCESS')
        ? checks.filter(isFailure)
        : ['No check passed'];
      return [path.replace(/-\d{4}-\d\d-\d\dT.*/, ''), failures];
    }),
  );
  const names = Array.from(listing.matchAll(/^ {2}- (\S+)/gm), ([, name]) => name);
  expect(names).toHaveLength(26);
  expect(failuresByScenario).toEqual(Object.fromEntries(names.map((name) => [name, []])));
  expect(lastReplies).toEqual({
    ...Object.fromEntries(names.map((name) => [name, 'Result: test'])),
    initialize: undefined,
    tools_call: expect.stringContaining('is 5'),
    'elicitation-sep1034-client-defaults': expect.stringContaining('"name":"John Doe"'),
    'sse-retry': expect.stringContaining('completed'),
    'auth/scope-retry-limit': expect.stringContaining('Insufficient scope'),
    'auth/resource-mismatch': expect.stringContaining('does not match'),
  });
}, 120_000);
