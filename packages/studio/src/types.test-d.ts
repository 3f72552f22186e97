import type { Agent } from 'keelson';
import { createStudioHandler } from 'keelson/studio';
import type { Runtime } from 'keelson/workflow';

declare const agents: [Agent, Agent<{ userId: string }>, Agent<{ plan?: string } | undefined>];
declare const crews: [Runtime, Runtime<{ topic: string }>];

createStudioHandler({ agents, crews, authenticate: async () => 'admin' });
// @ts-expect-error: authenticate is required
createStudioHandler({ agents });
// @ts-expect-error: it returns a name, and `true` would not admit anyone
createStudioHandler({ agents, authenticate: () => true });
