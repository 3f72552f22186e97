// The AI SDK with resumable streams: `resumable-stream` on Redis, and one PostgreSQL row per chat, which is read at the
// start, written with the id of the active stream, and written with the reply. It has no lease and no stop.
import { convertToModelMessages, createUIMessageStreamResponse, generateId, streamText, toUIMessageStream } from 'ai';
import pg from 'pg';
import { createClient } from 'redis';
import { createResumableStreamContext } from 'resumable-stream';
import { createEchoModel } from '../server/ai-sdk.mjs';

export async function createChatHandler(echo, { postgresURL, redisURL }) {
  const pool = new pg.Pool({ connectionString: postgresURL });
  await pool.query('CREATE TABLE IF NOT EXISTS chats (id text PRIMARY KEY, messages text, stream_id text)');
  const [publisher, subscriber] = await Promise.all([0, 1].map(() => createClient({ url: redisURL }).connect()));
  const streams = createResumableStreamContext({ waitUntil: null, publisher, subscriber });
  const model = createEchoModel(echo);
  const saveChat = (id, messages, streamId) =>
    pool.query('INSERT INTO chats VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET messages = $2, stream_id = $3', [
      id,
      JSON.stringify(messages),
      streamId,
    ]);

  return async (request) => {
    const body = await request.json();
    const id = JSON.stringify([request.headers.get('x-user'), body.id]);
    const { rows } = await pool.query('SELECT messages FROM chats WHERE id = $1', [id]);
    const messages = [...JSON.parse(rows[0]?.messages ?? '[]'), body.messages.at(-1)];
    const streamId = generateId();
    await saveChat(id, messages, streamId);
    const { stream } = streamText({
      model,
      instructions: 'Be brief.',
      messages: await convertToModelMessages(messages),
      telemetry: { isEnabled: false },
    });
    return createUIMessageStreamResponse({
      stream: toUIMessageStream({
        stream,
        originalMessages: messages,
        generateMessageId: generateId,
        onEnd: (event) => saveChat(id, event.messages, null),
      }),
      consumeSseStream: ({ stream: events }) => streams.createNewResumableStream(streamId, () => events),
    });
  };
}
