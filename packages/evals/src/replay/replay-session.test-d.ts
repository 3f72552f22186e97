import type { Agent } from 'keelson';
import { type Recording, replaySession } from 'keelson/evals';

declare const typedAgent: Agent<{ userId: string }>;
declare const agent: Agent;
declare const recording: Recording;

await replaySession(agent, recording);
await replaySession(typedAgent, recording, { context: { userId: 'u1' }, live: true });
// @ts-expect-error: the context is required
await replaySession(typedAgent, recording);
// @ts-expect-error: the context has another type
await replaySession(typedAgent, recording, { context: { userId: 1 } });
