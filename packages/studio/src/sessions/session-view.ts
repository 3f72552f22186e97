import { type Agent, type Json, type Session, type Suspension, sessionScope, textOf } from '@keelson/core';
import {
  getAgentConfig,
  getSubagentSessionId,
  readUpdateTime,
  SUBAGENT_SESSION_PREFIX,
  updateValue,
} from '@keelson/core/extend';
import { CHAT_RECORD_KEY, type ChatRecord, getBoundContext, HttpError } from '@keelson/server/extend';
import type { Project } from '../project/project.ts';
import type { LogEntry, SessionDetails, SessionSummary } from '../protocol/api.ts';
import { readTracedAgentName } from '../traces/read-traces.ts';
import { StoreReader } from './store-reader.ts';

/** The key states the format's version. */
const RECORD_KEY = 'studio:session:1';
const CREW_SESSION_PREFIX = 'workflow:';
const MAX_TITLE_CHARS = 100;

/** What the studio stores with a session that it runs. The field names are a stored format. */
export interface SessionRecord extends Pick<ChatRecord, 'context' | 'earlier'> {
  readonly agent?: string;
  readonly forkedFrom?: SessionDetails['forkedFrom'];
}

export interface Store {
  readonly id: string;
  readonly reader: StoreReader;
}

/** Without `id`, returns the default store. */
export function findStore({ stores }: Project, id?: string | null): Store {
  const storeId = id || (stores.keys().next().value as string);
  const memory = stores.get(storeId);
  if (memory) return { id: storeId, reader: StoreReader.get(memory) };
  throw new HttpError(404, 'store_not_found', `The project has no store ${JSON.stringify(id)}.`);
}

function formatTitle(text: string): string {
  const line = text
    .trimStart()
    .slice(0, 10 * MAX_TITLE_CHARS)
    .replace(/\s+/g, ' ')
    .trimEnd();
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS - 1).replace(/\p{Surrogate}$/u, '')}…` : line;
}

/** One session of one store of the project. */
export class SessionView {
  readonly project: Project;
  readonly store: Store;
  readonly id: string;

  constructor(project: Project, store: Store, id: string) {
    this.project = project;
    this.store = store;
    this.id = id;
  }

  get parentId(): string | undefined {
    const { id } = this;
    return id.startsWith(SUBAGENT_SESSION_PREFIX)
      ? id.slice(id.indexOf(':', SUBAGENT_SESSION_PREFIX.length) + 1)
      : undefined;
  }

  get isCrewSession(): boolean {
    return this.id.startsWith(CREW_SESSION_PREFIX);
  }

  /** A sub-agent's log belongs to its parent's turn, and a crew agent's to the run of its crew. */
  get isStandalone(): boolean {
    return this.parentId === undefined && !this.isCrewSession;
  }

  /** A handle that only reads. */
  get viewer(): Session {
    return this.store.reader.viewer.session(this.id);
  }

  /** The project's agents that use this session's store. */
  get agents(): [name: string, agent: Agent][] {
    return [...this.project.agents].filter(([, agent]) => agent.memory === this.store.reader.memory);
  }

  get canRun(): boolean {
    return this.isStandalone && !this.project.isReadOnly && this.agents.length > 0;
  }

  /** Returns a handle that can write, with the session hooks of the session's agent. */
  async openSession(): Promise<Session> {
    const name = await this.findAgentName();
    const agent = name === undefined ? this.agents[0]?.[1] : this.project.agents.get(name);
    return (agent ?? this.store.reader.operator).session(this.id);
  }

  async readRecord(): Promise<SessionRecord> {
    return ((await this.store.reader.memory.get(sessionScope(this.id), RECORD_KEY)) ?? {}) as SessionRecord;
  }

  async updateRecord(change: (record: SessionRecord) => SessionRecord): Promise<void> {
    await updateValue<SessionRecord>(this.store.reader.memory, sessionScope(this.id), RECORD_KEY, (record = {}) =>
      change(record),
    );
  }

  /** Returns the record of the HTTP handler, which is stored with the first session of a chat. */
  async readChatRecord(): Promise<ChatRecord | undefined> {
    if (!this.id.startsWith('chat:')) return undefined;
    const scope = sessionScope(this.id.replace(/#\d+$/, ''));
    return (await this.store.reader.memory.get(scope, CHAT_RECORD_KEY)) as ChatRecord | undefined;
  }

  /** Returns the context of the run that requested the suspension `suspensionId`, or else that of the latest run. */
  async readContext(suspensionId = ''): Promise<Json | undefined> {
    return getBoundContext((await this.readChatRecord()) ?? (await this.readRecord()), suspensionId) as
      | Json
      | undefined;
  }

  /**
   * Finds the agent from what the studio, a trace or the HTTP handler stored. Otherwise it is the only one on the store,
   * or the only one that has the tool of `suspension`.
   */
  async findAgentName(suspension?: Suspension): Promise<string | undefined> {
    const { agents } = this;
    if (!this.isStandalone || agents.length === 0) return undefined;
    const findUnique = (isMatch: (agent: Agent, name: string) => boolean) => {
      const matches = agents.filter(([name, agent]) => isMatch(agent, name));
      return matches.length === 1 ? matches[0]?.[0] : undefined;
    };
    const { agent: recordedName } = await this.readRecord();
    if (recordedName !== undefined) return findUnique((_, name) => name === recordedName);
    const tracedName = await readTracedAgentName(this.store.reader.memory, this.id, 0);
    if (tracedName !== undefined) return findUnique((agent) => agent.name === tracedName);
    const { namespace } = (await this.readChatRecord()) ?? {};
    const toolName = (suspension?.parentCall ?? suspension?.call)?.name ?? '';
    return (
      findUnique((agent) => agent.name === namespace) ??
      findUnique(() => true) ??
      findUnique((agent) => getAgentConfig(agent).registry.get(toolName) !== undefined)
    );
  }

  async readSummary(): Promise<SessionSummary & Pick<SessionDetails, 'metadata'>> {
    const { id, viewer } = this;
    const { reader } = this.store;
    const [metadata, chat, [first], updatedAt, messageCount, isRunning, agent] = await Promise.all([
      viewer.getMetadata(),
      this.readChatRecord(),
      reader.readMessages(id, 0, 1),
      readUpdateTime(reader.memory, id),
      reader.paging.countMessages(id),
      viewer.isRunning(),
      this.findAgentName(),
    ]);
    const text = typeof metadata.title === 'string' ? metadata.title : (chat?.title ?? (first ? textOf(first) : ''));
    // Truncation could leave the start of a key, which would no longer be recognized.
    return { id, title: formatTitle(this.project.redact(text)), updatedAt, messageCount, isRunning, agent, metadata };
  }

  async readEntries(from: number, limit: number): Promise<LogEntry[]> {
    const messages = await this.store.reader.readMessages(this.id, from, limit);
    return messages.map((message, offset) => {
      const position = from + offset;
      if (message.role !== 'assistant' || !message.subagents) return { position, message };
      const ids = message.subagents.map((index) => [
        index,
        getSubagentSessionId(this.id, [message], { position: 0, index }),
      ]);
      return { position, message, subagentSessionIds: Object.fromEntries(ids) };
    });
  }
}
