import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';

/** Resolves to the response once its headers have arrived. */
export async function sendRequest(port, user, method, path, body) {
  const headers = { 'content-type': 'application/json', 'x-user': user };
  const outgoing = request({ host: '127.0.0.1', port, path, method, headers, agent: false });
  const [response] = await once(outgoing.end(body && JSON.stringify(body)), 'response');
  return response;
}

export const postMessage = (port, user, id, text) =>
  sendRequest(port, user, 'POST', '/chat', {
    id,
    messages: [{ id: text, role: 'user', parts: [{ type: 'text', text }] }],
  });

export async function* readChunks(response) {
  for await (const line of createInterface({ input: response }))
    if (line.startsWith('data: {')) yield JSON.parse(line.slice('data: '.length));
}
