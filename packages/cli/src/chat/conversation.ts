import {
  type Agent,
  type Approval,
  type Decision,
  type InputRequest,
  KeelsonError,
  type Run,
  type Session,
} from '@keelson/core';
import { createInputError, getAgentConfig, getErrorMessage, getNextAction } from '@keelson/core/extend';
import { formatUsage } from '@keelson/workflow';
import { InteractiveScreen } from '../terminal/interactive-screen.ts';
import type { Screen } from '../terminal/screen.ts';
import type { ChatAgent, ChatHooks } from './chat-agent.ts';
import { askForDecision, askForResult, createInputDialog } from './dialogs.ts';
import { THINKING_STATUS, Transcript } from './transcript.ts';
import { Turn } from './turn.ts';
import { recordUsage } from './usage.ts';

const NO_TERMINAL_DECISION: Decision = { approved: false, reason: 'there is no terminal to ask at.' };

interface Selection {
  readonly agent: Agent;
  readonly session: Session;
  readonly sessionName: string;
  /** Set by `/model`. */
  readonly modelOverride?: string;
}

/** The current session and model of a chat. It runs turns, and asks the user for what they wait for. */
export class Conversation {
  readonly transcript: Transcript;
  readonly chatAgent: ChatAgent;
  readonly screen: Screen;
  readonly #terminal: InteractiveScreen | undefined;
  readonly #sessionPrefix: string;
  /** The approvals and input requests that were shown, and are not shown again before `continueTurn`. */
  readonly #shownIds = new Set<string>();
  #selection!: Selection;
  #turn: Turn | undefined;

  /** Call `select` first. */
  constructor(chatAgent: ChatAgent, screen: Screen, sessionPrefix: string) {
    this.chatAgent = chatAgent;
    this.screen = screen;
    this.#terminal = screen instanceof InteractiveScreen ? screen : undefined;
    this.#sessionPrefix = sessionPrefix;
    this.transcript = new Transcript(screen);
  }

  get session(): Session {
    return this.#selection.session;
  }

  get sessionName(): string {
    return this.#selection.sessionName;
  }

  get modelName(): string {
    const { provider, id } = getAgentConfig(this.#selection.agent).provider.model;
    return `${provider}/${id}`;
  }

  /** Changes the session or the model. If that fails, both stay as they are. */
  async select(sessionName: string, modelOverride = this.#selection?.modelOverride): Promise<void> {
    const sessionId = this.#sessionPrefix + sessionName;
    const agent = await this.chatAgent.build(sessionId, modelOverride, this.#hooks);
    this.#selection = { agent, session: agent.session(sessionId), sessionName, modelOverride };
  }

  /** Copies the session, and continues in the copy. The default name is the current one with the next free number. */
  async fork(name: string | undefined): Promise<void> {
    const isTaken = async (candidate: string) =>
      (await this.#selection.agent.session(this.#sessionPrefix + candidate).messages()).length > 0;
    if (name !== undefined && (await isTaken(name)))
      throw createInputError(`The session "${name}" exists. Choose another name.`);
    let forkName = name;
    for (let number = 2; forkName === undefined; number++) {
      const candidate = `${this.sessionName}-${number}`;
      if (!(await isTaken(candidate))) forkName = candidate;
    }
    await this.session.fork({ id: this.#sessionPrefix + forkName });
    await this.select(forkName);
  }

  /** Gives `text` to the running turn. Returns `false` if there is none. */
  steer(text: string): boolean {
    return this.#turn?.steer(text) ?? false;
  }

  /** Resolves to whether the message was answered in full. */
  async sendMessage(text: string, signal: AbortSignal): Promise<boolean> {
    return (await this.#runTurn(this.session.say(text, { signal }), signal)) && this.resolveSuspensions(signal);
  }

  /** Asks again for what the session waits for, or else continues a turn that failed or was stopped. */
  async continueTurn(signal: AbortSignal): Promise<boolean> {
    this.#shownIds.clear();
    if (await this.#findSuspension()) return this.resolveSuspensions(signal);
    if (!(await this.hasUnfinishedTurn())) throw createInputError('There is no unfinished turn to continue.');
    return (await this.#runTurn(this.session.resume({ signal }), signal)) && this.resolveSuspensions(signal);
  }

  async hasUnfinishedTurn(): Promise<boolean> {
    const messages = await this.session.messages();
    return messages.length > 0 && getNextAction(messages).type !== 'finish';
  }

  /** Asks for each stored approval and input request in turn. Resolves to `false` if one is left open or a run fails. */
  async resolveSuspensions(signal: AbortSignal): Promise<boolean> {
    for (;;) {
      const suspension = await this.#findSuspension();
      if (!suspension) return true;
      this.#shownIds.add(suspension.id);
      const startRun = await ('approval' in suspension
        ? this.#askForApprovalRun(suspension.approval, signal)
        : this.#askForInputRun(suspension.request, signal));
      if (!startRun) {
        const advice = this.#terminal ? '/continue asks again.' : 'Answer it with keelson chat at a terminal.';
        this.screen.printProse(`[not answered] ${advice}`, 'yellow');
        return false;
      }
      const run = startRun();
      if (await this.#runTurn(run, signal)) continue;
      // An answer that fails validation leaves its request open.
      if (!KeelsonError.hasCode(await run.catch((error) => error), 'invalid_input')) return false;
      this.#shownIds.delete(suspension.id);
    }
  }

  /** Excludes what the session waits for now from `resolveSuspensions`. */
  async skipOpenSuspensions(): Promise<void> {
    for (const { id } of await this.#listSuspensions()) this.#shownIds.add(id);
  }

  async #findSuspension() {
    return (await this.#listSuspensions()).find(({ id }) => !this.#shownIds.has(id));
  }

  async #listSuspensions() {
    const [approvals, requests] = await Promise.all([this.session.approvals(), this.session.inputRequests()]);
    return [
      ...approvals.map((approval) => ({ id: approval.id, approval })),
      ...requests.map((request) => ({ id: request.id, request })),
    ];
  }

  async #askForApprovalRun(approval: Approval, signal: AbortSignal): Promise<(() => Run) | undefined> {
    if (!this.#terminal) return void this.transcript.printClipped({ text: `[${approval.call.name}] needs approval.` });
    const decision = await this.#askForDecision(approval, approval.parentCall?.name, signal);
    if (!decision) return undefined;
    const { session } = this;
    return () =>
      decision.approved
        ? session.approve(approval.id, { signal })
        : session.reject(approval.id, { reason: decision.reason, signal });
  }

  async #askForInputRun(request: InputRequest, signal: AbortSignal): Promise<(() => Run) | undefined> {
    if (!this.#terminal) return void this.screen.printNotices(...createInputDialog(request).introduction);
    const result = await askForResult(this.#terminal, signal, request);
    return result === undefined ? undefined : () => this.session.submitResult(request.id, result, { signal });
  }

  /** `subagentName` is set if a sub-agent made the call. */
  async #askForDecision(
    approval: Approval,
    subagentName: string | undefined,
    signal: AbortSignal,
  ): Promise<Decision | undefined> {
    if (!this.#terminal) return undefined;
    // The tool of a sub-agent may have another directory than this agent's tool of the same name.
    const diff = subagentName !== undefined ? undefined : await this.chatAgent.previewDiff(approval.call, signal);
    // Yield, so that the events before the call are printed first.
    await new Promise(setImmediate);
    const agentName = subagentName ?? getAgentConfig(this.#selection.agent).name;
    const decision = await askForDecision(this.#terminal, signal, { agentName, approval, diff });
    if (diff && decision) this.transcript.diffs.set(approval.call.id, { ...diff, lines: [] });
    return decision;
  }

  async #runTurn(run: Run, signal: AbortSignal): Promise<boolean> {
    const turn = new Turn(this.session, run, signal);
    this.#turn = turn;
    this.#terminal?.setStatus(THINKING_STATUS);
    const isSuccessful = await turn.readEvents(
      (event) => this.transcript.printEvent(event),
      (error) => this.screen.printProse(getErrorMessage(error), 'red'),
    );
    this.#terminal?.setStatus('');
    this.transcript.diffs.clear();
    const hasUsage = turn.usage.totalTokens > 0;
    if (hasUsage) await recordUsage(this.session, this.modelName, turn.usage);
    const notes = [signal.aborted && 'stopped', hasUsage && formatUsage(turn.usage)].filter(Boolean);
    this.screen.printNotices(...notes.map((note) => ({ text: `[${note}]`, color: 'dim' as const })));
    return isSuccessful;
  }

  readonly #hooks: ChatHooks = {
    onApproval: async (approval, { sessionId, agentName, signal }) => {
      const subagentName = sessionId === this.session.id ? undefined : agentName;
      return (await this.#askForDecision(approval, subagentName, signal)) ?? NO_TERMINAL_DECISION;
    },
    middleware: {
      name: 'chat-diffs',
      wrapToolCall: async ({ call, run }, next) => {
        const { diffs } = this.transcript;
        const diff = diffs.has(call.id) ? undefined : await this.chatAgent.previewDiff(call, run.signal);
        if (diff) diffs.set(call.id, diff);
        return next();
      },
    },
  };
}
